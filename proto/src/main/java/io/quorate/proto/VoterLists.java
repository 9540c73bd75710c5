package io.quorate.proto;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes voters as {@code --voters} takes them. */
public final class VoterLists {
    private VoterLists() {}

    public static String describe(Map<Integer, ?> addressesById) {
        return new TreeMap<Integer, Object>(addressesById)
                .entrySet().stream()
                        .map(voter -> voter.getKey() + "@" + voter.getValue())
                        .collect(Collectors.joining(","));
    }
}
