package io.quorate.server.core.digests;

import com.google.protobuf.ByteString;
import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.QuorumVerified.Member.Verdict;
import io.quorate.proto.peer.Greeting;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Roster;
import io.quorate.server.core.peers.Presence;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The voters' digests at this node's last marker. Only those of one format level can be compared. */
public final class Comparison {
    private final Roster roster;
    private final Presence presence;
    private final Map<Replica, ByteString> digests = new LinkedHashMap<>();

    /** What a majority has, or null. */
    private final @Nullable ByteString agreed;

    public Comparison(Roster roster, Presence presence) {
        this.roster = roster;
        this.presence = presence;
        for (Replica voter : roster.voters()) {
            Greeting greeting = presence.of(voter);
            if (isComparable(voter)
                    && presence.own().hasDigest()
                    && greeting.hasDigest()
                    && greeting.getDigest().getOffset() == offset()) {
                digests.put(voter, greeting.getDigest().getSha256());
            }
        }
        this.agreed = digests.values().stream()
                .filter(digest -> roster.isMajority(voter -> digest.equals(digests.get(voter))))
                .findAny()
                .orElse(null);
    }

    private boolean isComparable(Replica replica) {
        return presence.of(replica).getFormatLevel() == presence.own().getFormatLevel();
    }

    /** The marker's, or -1. */
    public long offset() {
        return presence.own().hasDigest() ? presence.own().getDigest().getOffset() : -1;
    }

    public boolean isConsistent() {
        return digests.values().stream().distinct().count() <= 1;
    }

    /** Whether a majority agrees on another image than this node's. */
    public boolean isOutvoted() {
        return agreed != null && !agreed.equals(presence.own().getDigest().getSha256());
    }

    /** Whether waiting can tell no more. */
    public boolean isComplete() {
        return isOutvoted()
                || roster.voters().stream()
                        .noneMatch(voter ->
                                presence.isConnected(voter) && isComparable(voter) && !digests.containsKey(voter));
    }

    public QuorumVerified report() {
        var report = QuorumVerified.newBuilder()
                .setOffset(offset())
                .setConsistent(isConsistent())
                .setComplete(isComplete());
        roster.voters().stream()
                .sorted(Comparator.comparingInt(Replica::getNodeId))
                .forEach(voter -> {
                    ByteString digest = digests.get(voter);
                    var member =
                            report.addMembersBuilder().setId(voter.getNodeId()).setVerdict(Verdict.UNCHECKED);
                    if (digest != null) {
                        member.setVerdict(isConsistent() || digest.equals(agreed) ? Verdict.AGREES : Verdict.DIFFERS)
                                .setDigest(HexFormat.of().formatHex(digest.toByteArray()));
                    }
                });
        return report.build();
    }

    /** The node ids, grouped by digest. */
    String groups() {
        return digests.keySet().stream()
                .collect(Collectors.groupingBy(
                        digests::get, LinkedHashMap::new, Collectors.mapping(Replica::getNodeId, Collectors.toList())))
                .values()
                .stream()
                .map(Object::toString)
                .collect(Collectors.joining(" against "));
    }
}
