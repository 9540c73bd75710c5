package io.quorate.broker.core;

import com.google.common.collect.ImmutableSet;
import io.quorate.broker.core.BrokerMemory.Remembered;
import io.quorate.broker.host.PartitionId;
import io.quorate.client.core.Lineage;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.History;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Keeps what the broker must remember of its host's data: whose it is, whether it was left whole, and which of it a
 * restore has orphaned.
 *
 * <p>An orphan is a partition that the host held when it first met a restored history, and that the history did not give
 * it. It stays one until the cluster does give it to this broker, even if the host stops listing it: a disk that is
 * missing at one start may be back at the next.
 */
final class Custody {
    private final int brokerId;
    private final BrokerMemory memory;
    private Remembered remembered;

    Custody(int brokerId, BrokerMemory memory) {
        this.brokerId = brokerId;
        this.memory = memory;
        this.remembered = memory.load();
    }

    @Nullable
    Lineage lineage() {
        History history = remembered.history();
        return history == null ? null : new Lineage(history, remembered.ancestors());
    }

    void joinFirst(Lineage lineage) {
        save(lineage, Set.of());
    }

    /** It vouches for the data as it was left. Once the host has touched that, a later start may not count on it. */
    OptionalLong takeCleanEpoch() {
        OptionalLong cleanEpoch = remembered.cleanEpoch();
        save(remembered.withCleanEpoch(OptionalLong.empty()));
        return cleanEpoch;
    }

    /** An epoch means nothing in another history than the one that confirmed the shutdown. */
    void stoppedCleanly(OptionalLong epoch, @Nullable History confirmedBy) {
        if (confirmedBy != null && confirmedBy.equals(remembered.history())) {
            save(remembered.withCleanEpoch(epoch));
        }
    }

    /**
     * The orphans as of an image that the host is about to hear of. A new history is stored in one step with its orphans,
     * so that no crash can leave them looking like partitions that it deleted.
     */
    Set<PartitionId> orphansIn(MetadataImage image, Lineage lineage, News news, Supplier<Stream<PartitionId>> held) {
        boolean restored = !lineage.history().equals(remembered.history());
        if (restored || (!remembered.orphans().isEmpty() && news.concernsTopics())) {
            save(
                    lineage,
                    ImmutableSet.copyOf(
                            Stream.concat(remembered.orphans().stream(), restored ? held.get() : Stream.empty())
                                    .filter(id -> !Briefer.isAssigned(image, id, brokerId))
                                    .iterator()));
        }
        return remembered.orphans();
    }

    private void save(Lineage lineage, Set<PartitionId> orphans) {
        save(new Remembered(lineage.history(), lineage.ancestors(), OptionalLong.empty(), orphans));
    }

    private void save(Remembered next) {
        if (!next.equals(remembered)) {
            memory.save(next);
            remembered = next;
        }
    }
}
