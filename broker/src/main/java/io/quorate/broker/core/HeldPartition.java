package io.quorate.broker.core;

import io.quorate.broker.host.PartitionState;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the host was last told of one partition. Used on the host's thread alone. */
final class HeldPartition {
    private @Nullable PartitionState told;
    private @Nullable LedPartition leadership;

    boolean isAt(int partitionEpoch) {
        return told != null && told.partitionEpoch() == partitionEpoch;
    }

    /** Tells the host to lead or to follow, unless it knows all this already. */
    void tell(PartitionState state, HostThread host, Consumer<LedPartition> onWish) {
        if (state.equals(told)) {
            return;
        }
        boolean leads = state.leader().filter(state.self()::equals).isPresent();
        if (!leads || told == null || told.leaderEpoch() != state.leaderEpoch()) {
            resign();
        }
        told = state;
        if (leads) {
            LedPartition led = leadership == null ? new LedPartition(state, onWish, host::isAbandoned) : leadership;
            leadership = led;
            led.update(state);
            host.call("lead", state.id(), to -> to.lead(led));
        } else {
            host.call("follow", state.id(), to -> to.follow(state));
        }
    }

    void resign() {
        if (leadership != null) {
            leadership.end();
            leadership = null;
        }
    }
}
