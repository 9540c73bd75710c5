package io.quorate.broker.core;

import io.quorate.broker.host.PartitionId;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Uuid;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a broker remembers across restarts. A save is durable when it returns. */
public interface BrokerMemory {
    /** For a broker with no disk: each start is its first. */
    BrokerMemory NONE = new BrokerMemory() {
        @Override
        public Remembered load() {
            return new Remembered(null, OptionalLong.empty());
        }

        @Override
        public void save(Remembered remembered) {}
    };

    /**
     * The whole of it.
     *
     * @param history the only one that the broker accepts, bar a restore of it, so that an accidentally empty quorum
     *     cannot undo its partitions
     * @param ancestors the founding ids of the histories that that one superseded
     * @param cleanEpoch the epoch under which it last finished a controlled shutdown
     * @param orphans the partitions that a restore left out, which are never to be dropped
     */
    record Remembered(
            @Nullable History history, List<Uuid> ancestors, OptionalLong cleanEpoch, Set<PartitionId> orphans) {
        /** Of a cluster that was never restored. */
        public Remembered(@Nullable History history, OptionalLong cleanEpoch) {
            this(history, List.of(), cleanEpoch, Set.of());
        }

        Remembered withCleanEpoch(OptionalLong epoch) {
            return new Remembered(history, ancestors, epoch, orphans);
        }
    }

    Remembered load();

    void save(Remembered remembered);
}
