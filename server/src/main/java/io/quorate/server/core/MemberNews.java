package io.quorate.server.core;

import io.quorate.proto.VoterLists;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.replication.Progress;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs who joins and leaves the quorum and, on the leader, who goes silent. */
final class MemberNews {
    private static final Logger LOG = LoggerFactory.getLogger(MemberNews.class);

    private final Raft raft;
    private final Charter charter;
    private final Set<Replica> silent = new HashSet<>();
    private long version;
    private boolean comparedCharter;

    MemberNews(Raft raft, Charter charter) {
        this.raft = raft;
        this.charter = charter;
        this.version = raft.roster().committed().getVersion();
    }

    void tick(long nowMs) {
        Roster roster = raft.roster();
        Membership committed = roster.committed();
        boolean current = raft.leader() != null && raft.log().termAt(raft.log().commitIndex()) == raft.term();
        if (current && roster.isSettled() && (committed.getVersion() != version || !comparedCharter)) {
            announce(Roster.addressesOf(committed.getVotersList()), committed.getVersion() != version);
            version = committed.getVersion();
            comparedCharter = true;
        }
        noticeSilence(nowMs);
    }

    private void announce(Map<Integer, String> voters, boolean changed) {
        int nodeId = raft.self().getNodeId();
        String listed = voters.get(nodeId);
        if (raft.isVoter() && !charter.address().equals(listed)) {
            LOG.warn(
                    "This controller is at {}, but clients are told {}. Run `quorate quorum change --add {}@{}`",
                    charter.address(),
                    listed,
                    nodeId,
                    charter.address());
        } else if (raft.isVoter()
                && !charter.voters().isEmpty()
                && !charter.voters().equals(voters)) {
            LOG.info(
                    "The voters are now {}. Give this controller that as --voters before its next start",
                    VoterLists.describe(voters));
        } else if (changed) {
            LOG.info("The voters are now {}", VoterLists.describe(voters));
        }
    }

    private void noticeSilence(long nowMs) {
        silent.removeIf(replica -> !raft.isLeader() || !raft.roster().voters().contains(replica));
        for (Progress follower : raft.followers()) {
            Replica replica = follower.replica();
            if (!follower.isSilent(nowMs)) {
                if (silent.remove(replica)) {
                    LOG.info("Controller {} is in touch again", replica.getNodeId());
                }
            } else if (raft.roster().voters().contains(replica) && silent.add(replica)) {
                LOG.warn(
                        "Controller {} at {} has stopped answering",
                        replica.getNodeId(),
                        raft.roster().addressOf(replica));
            }
        }
    }
}
