package io.quorate.raft.store;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Checks that what is committed lies on enough disks. It counts them by itself, from the committed entries alone. */
public final class Copies {
    private final Map<Replica, MemoryStore> disks = new LinkedHashMap<>();
    private Membership membership;

    public void addDisk(MemoryStore disk) {
        disks.put(disk.self(), disk);
    }

    public Collection<MemoryStore> disks() {
        return disks.values();
    }

    public MemoryStore diskOf(Replica replica) {
        return disks.get(replica);
    }

    /** Null until something is committed. */
    public Membership membership() {
        return membership;
    }

    /** Takes each entry once, in order, as soon as any node has committed it. */
    public void checkNewlyCommitted(Entry entry, Founding founding) {
        membership = entry.hasMembership()
                ? entry.getMembership()
                : membership == null ? founding.getMembership() : membership;
        // A leader that has already logged the end of a joint consensus needs only the new voters.
        verify(
                isOnMajority(entry, membership.getVotersList()),
                "Entry %s is committed, but not synced on a majority",
                entry.getIndex());
        verify(
                !entry.hasMembership()
                        || membership.getOutgoingVotersCount() == 0
                        || isOnMajority(entry, membership.getOutgoingVotersList()),
                "The change at %s is committed, but not synced on a majority of the old voters",
                entry.getIndex());
    }

    /** Being on a majority is not enough (thesis, figure 3.7): no voter that lacks the entry may be able to win an election. */
    public void checkNoneCanWinWithout(Entry entry, Membership voters) {
        for (Member candidate : voters.getVotersList()) {
            MemoryStore disk = diskOf(candidate.getReplica());
            verify(
                    disk.holds(entry)
                            || voters.getOutgoingVotersCount() > 0
                            || !isMajority(voters.getVotersList(), disk::isAtLeastAsNewAs),
                    "Entry %s is committed, but controller %s could be elected without it",
                    entry.getIndex(),
                    candidate.getReplica().getNodeId());
        }
    }

    private boolean isOnMajority(Entry entry, List<Member> voters) {
        return isMajority(voters, disk -> disk.holds(entry));
    }

    private boolean isMajority(List<Member> voters, Predicate<MemoryStore> counts) {
        int count = 0;
        for (Member voter : voters) {
            count += counts.test(diskOf(voter.getReplica())) ? 1 : 0;
        }
        return count > voters.size() / 2;
    }
}
