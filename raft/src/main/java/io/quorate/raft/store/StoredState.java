package io.quorate.raft.store;

import com.google.common.collect.Streams;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.Vote;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node finds on its disk.
 *
 * @param founding null while the node is blank
 * @param commitIndex the last {@link StoreChange.SaveCommit}, or 0
 * @param snapshots oldest first
 * @param startIndex the index just before the log's first entry: 0, or that of the oldest snapshot
 * @param lastIndex equal to {@code startIndex} if the log is empty
 * @param termStarts for each term that has entries in the log, the first one's index and the term
 * @param memberships the log's membership entries, by index
 */
public record StoredState(
        Replica self,
        @Nullable Founding founding,
        Vote vote,
        long commitIndex,
        List<SnapshotMeta> snapshots,
        long startIndex,
        long lastIndex,
        NavigableMap<Long, Long> termStarts,
        Map<Long, Membership> memberships) {
    /** The term of {@link #lastIndex}. */
    public long lastTerm() {
        if (lastIndex > startIndex) {
            return termStarts.lastEntry().getValue();
        }
        return startIndex == 0 ? 0 : snapshots.get(0).getTerm();
    }

    /** The backup that the log starts with, or an empty one. */
    public Origin origin() {
        return snapshots.isEmpty()
                ? Origin.getDefaultInstance()
                : snapshots.get(0).getOrigin();
    }

    /** The one in force, or an empty one. */
    public Membership lastMembership() {
        Stream<Membership> founders = Stream.ofNullable(founding).map(Founding::getMembership);
        return Streams.concat(
                        founders, snapshots.stream().map(SnapshotMeta::getMembership), memberships.values().stream())
                .filter(membership -> membership.getVotersCount() > 0)
                .reduce(
                        Membership.getDefaultInstance(),
                        (one, other) -> other.getVersion() >= one.getVersion() ? other : one);
    }
}
