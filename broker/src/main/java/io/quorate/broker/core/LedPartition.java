package io.quorate.broker.core;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSet;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionState;
import io.quorate.broker.host.Replica;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.IsrChange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One leadership, shared by the host's threads and the broker's.
 *
 * <p>Reports are kept as wishes, and proposed until the state shows them met or impossible, so no refusal needs to be
 * understood. Under one leader epoch the ISR grows only by these proposals. So however old the state is, the true ISR lies
 * within the state's and the one that is proposed.
 */
final class LedPartition implements Leadership {
    private final Consumer<LedPartition> onWish;
    private final BooleanSupplier brokerStopped;

    /** Broker epochs by replica. */
    private final Map<Integer, Long> joining = new HashMap<>();

    private final Set<Integer> leaving = new HashSet<>();
    private boolean recovered;
    private PartitionState state;

    /** From when it is sent until the state shows its outcome. Never empty then, as the leader is in it. */
    private List<Integer> proposed = List.of();

    private boolean queued;
    private boolean over;

    /** {@code onWish} is called on any thread, once for each time that {@link #propose} should be. */
    LedPartition(PartitionState state, Consumer<LedPartition> onWish, BooleanSupplier brokerStopped) {
        this.brokerStopped = brokerStopped;
        this.state = state;
        this.onWish = onWish;
    }

    @Override
    public synchronized PartitionState partition() {
        return state;
    }

    @Override
    public synchronized Set<Integer> required() {
        return ImmutableSet.<Integer>builder()
                .addAll(state.isr())
                .addAll(joining.keySet())
                .addAll(proposed)
                .build();
    }

    @Override
    public synchronized boolean mayAcknowledge(Set<Integer> holders) {
        // Below the minimum the quorum may elect a replica that has left the ISR, as one that has all acknowledged
        // data.
        return !isOver() && state.isr().size() >= state.minIsr() && holders.containsAll(required());
    }

    @Override
    public synchronized boolean reportInSync(int replica, long brokerEpoch) {
        if (isOver() || (state.recovering() && !recovered) || !isActive(replica, brokerEpoch)) {
            return false;
        }
        leaving.remove(replica);
        if (!isSecurelyIn(replica)) {
            joining.put(replica, brokerEpoch);
            queue();
        }
        return true;
    }

    @Override
    public synchronized void reportOutOfSync(int replica) {
        checkArgument(replica != state.self().id(), "A leader cannot be out of sync with itself.");
        joining.remove(replica);
        if (state.isr().contains(replica) || proposed.contains(replica)) {
            leaving.add(replica);
            queue();
        }
    }

    @Override
    public synchronized void reportRecovered() {
        recovered = true;
        queue();
    }

    synchronized void update(PartitionState next) {
        state = next;
        reconsider();
    }

    /** The state now shows the outcome of the last proposal. Returns whether that has let a replica off. */
    synchronized boolean settle() {
        List<Integer> members = proposed;
        proposed = List.of();
        reconsider();
        return !over && !required().containsAll(members);
    }

    synchronized void end() {
        over = true;
    }

    /** The change to ask the quorum for, if there is one. No other is made until {@link #settle}. */
    synchronized @Nullable IsrChange propose() {
        queued = false;
        if (!hasWishToPropose()) {
            return null;
        }
        var change = IsrChange.newBuilder()
                .setTopicId(Uuids.toProto(state.id().topicId()))
                .setPartition(state.id().index())
                .setLeaderEpoch(state.leaderEpoch())
                .setPartitionEpoch(state.partitionEpoch())
                .setRecovering(state.recovering() && !recovered);
        for (Replica replica : state.replicas()) {
            boolean member = state.isr().contains(replica.id()) || joining.containsKey(replica.id());
            // An inactive member is on its way out, and naming it would have the whole change refused.
            if (member && replica.active() && !leaving.contains(replica.id())) {
                change.addIsr(replica.id()).addBrokerEpochs(replica.brokerEpoch());
            }
        }
        IsrChange built = change.build();
        proposed = built.getIsrList();
        return built;
    }

    private void reconsider() {
        joining.entrySet().removeIf(wish -> isSecurelyIn(wish.getKey()) || !isActive(wish.getKey(), wish.getValue()));
        leaving.removeIf(replica -> !state.isr().contains(replica) && !proposed.contains(replica));
        queue();
    }

    private boolean isOver() {
        return over || brokerStopped.getAsBoolean();
    }

    /** In the ISR, and not about to be taken out by a proposal that is under way. */
    private boolean isSecurelyIn(int replica) {
        return state.isr().contains(replica) && (proposed.isEmpty() || proposed.contains(replica));
    }

    private void queue() {
        if (!queued && hasWishToPropose()) {
            queued = true;
            onWish.accept(this);
        }
    }

    private boolean hasWishToPropose() {
        boolean wish = !joining.isEmpty() || !leaving.isEmpty() || (recovered && state.recovering());
        return wish && !over && proposed.isEmpty() && state.self().active();
    }

    private boolean isActive(int id, long brokerEpoch) {
        for (Replica replica : state.replicas()) {
            if (replica.id() == id) {
                return replica.active() && replica.brokerEpoch() == brokerEpoch;
            }
        }
        return false;
    }
}
