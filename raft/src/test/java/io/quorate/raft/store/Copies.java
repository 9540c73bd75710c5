package io.quorate.raft.store;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import java.util.ArrayList;
import java.util.List;

/** Checks that what is committed lies on enough disks. It counts them by itself, from the committed entries alone. */
public final class Copies {
    private final List<MemoryStore> disks = new ArrayList<>();
    private Membership membership;

    public void addDisk(MemoryStore disk) {
        disks.add(disk);
    }

    public List<MemoryStore> disks() {
        return disks;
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

    private boolean isOnMajority(Entry entry, List<Member> voters) {
        int copies = 0;
        for (MemoryStore disk : disks) {
            copies += disk.holds(entry)
                            && voters.stream()
                                    .anyMatch(voter -> voter.getReplica().equals(disk.self()))
                    ? 1
                    : 0;
        }
        return copies > voters.size() / 2;
    }
}
