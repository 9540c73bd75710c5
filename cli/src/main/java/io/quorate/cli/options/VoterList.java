package io.quorate.cli.options;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Splitter;
import io.quorate.proto.VoterLists;
import io.quorate.transport.Address;
import java.util.SortedMap;
import java.util.TreeMap;

/** The value of an option that is {@code ID@HOST:PORT[,...]}. */
public record VoterList(SortedMap<Integer, Address> byId) {
    static VoterList parse(String text) {
        SortedMap<Integer, Address> byId = new TreeMap<>();
        for (String voter : Splitter.on(',').trimResults().omitEmptyStrings().split(text)) {
            checkArgument(
                    voter.matches("\\d{1,9}@.*"),
                    "'%s' is not a voter. Write ID@HOST:PORT, such as 1@127.0.0.1:9190.",
                    voter);
            int at = voter.indexOf('@');
            int id = Integer.parseInt(voter.substring(0, at));
            Address earlier = byId.put(id, Address.parse(voter.substring(at + 1)));
            checkArgument(earlier == null, "Two voters have the id %s. Give each its own.", id);
        }
        return new VoterList(byId);
    }

    @Override
    public String toString() {
        return VoterLists.describe(byId);
    }
}
