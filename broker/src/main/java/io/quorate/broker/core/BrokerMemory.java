package io.quorate.broker.core;

import io.quorate.proto.api.History;
import java.util.OptionalLong;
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
     * @param history the only one that the broker accepts, so that an accidentally empty quorum cannot undo its partitions
     * @param cleanEpoch the epoch under which it last finished a controlled shutdown
     */
    record Remembered(@Nullable History history, OptionalLong cleanEpoch) {}

    Remembered load();

    void save(Remembered remembered);
}
