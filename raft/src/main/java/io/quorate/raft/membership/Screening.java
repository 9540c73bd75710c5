package io.quorate.raft.membership;

import io.quorate.proto.Histories;
import io.quorate.proto.VoterLists;
import io.quorate.proto.api.History;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Hello;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.state.Promises;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Turns away a message that was meant for another cluster, before it can change anything. */
final class Screening {
    private final Charter charter;
    private final Promises promises;
    private final Roster roster;
    private final Origin origin;

    Screening(Charter charter, Promises promises, Roster roster, Origin origin) {
        this.charter = charter;
        this.promises = promises;
        this.roster = roster;
        this.origin = origin;
    }

    /** Only a leader is sure enough of the voters to send a blank node away over them. */
    @Nullable
    Rejection screen(PeerMessage message, boolean leading) {
        Founding founding = promises.founding();
        String mismatch = null;
        if (founding != null && message.hasHistory()) {
            mismatch = ofHistory(founding.getHistory(), message.getHistory());
        } else if (message.hasHello() && !message.hasHistory()) {
            mismatch = founding == null ? betweenFounders(message) : ofNewcomer(founding, message, leading);
        }
        return mismatch == null ? null : new Rejection(mismatch, founding != null);
    }

    private static @Nullable String ofHistory(History ours, History theirs) {
        return ours.equals(theirs)
                ? null
                : "it belongs to %s, not %s".formatted(Histories.describe(ours), Histories.describe(theirs));
    }

    /** Founders must agree to the letter. */
    private @Nullable String betweenFounders(PeerMessage message) {
        Hello hello = message.getHello();
        int nodeId = promises.self().getNodeId();
        if (charter.joining() || hello.getJoining()) {
            return null;
        } else if (message.hasTo() && message.getTo().getNodeId() != nodeId) {
            return "it is controller %d, not %d"
                    .formatted(nodeId, message.getTo().getNodeId());
        } else if (!hello.getVotersMap().equals(charter.voters())) {
            return "it runs with --voters %s, not %s"
                    .formatted(VoterLists.describe(charter.voters()), VoterLists.describe(hello.getVotersMap()));
        } else if (!hello.getOrigin().equals(origin)) {
            return "the two were not restored from the same backup";
        }
        return runsWith(Charter.conflict(hello.getClusterId(), charter.clusterId()));
    }

    private @Nullable String ofNewcomer(Founding founding, PeerMessage message, boolean leading) {
        Hello hello = message.getHello();
        if (hello.hasOrigin() && !hello.getOrigin().equals(founding.getOrigin())) {
            return "it belongs to %s, which was not restored from this node's backup"
                    .formatted(Histories.describe(founding.getHistory()));
        } else if (leading && !isExpected(message)) {
            return "the voters are %s, and a node that is to be added takes --join"
                    .formatted(VoterLists.describe(Roster.addressesOf(roster.inForce())));
        }
        // A blank node that names no cluster joins any.
        return hello.getClusterId().isEmpty()
                ? null
                : runsWith(Charter.conflict(
                        hello.getClusterId(), founding.getHistory().getClusterId()));
    }

    /** Whether a blank node was told to join, has a voter's place, or was given the voters together with further ones. */
    boolean isExpected(PeerMessage hello) {
        Map<Integer, String> listed = hello.getHello().getVotersMap();
        Map<Integer, String> voters = Roster.addressesOf(roster.inForce());
        return listed.isEmpty()
                || hello.getFromAddress().equals(voters.get(hello.getFrom().getNodeId()))
                || listed.entrySet().containsAll(voters.entrySet());
    }

    private static @Nullable String runsWith(@Nullable String conflict) {
        return conflict == null ? null : "it runs with " + conflict;
    }
}
