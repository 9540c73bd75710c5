package io.quorate.broker.core;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.proto.api.AlterIsr;
import io.quorate.proto.api.IsrChange;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Turn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Takes leaderships' proposals to the quorum, one request at a time with all that gathered during the last. */
final class IsrReporter {
    private static final int CHANGES_PER_REQUEST = 5000;
    private static final int MEMBERS_PER_REQUEST = 100_000;
    private static final long PAUSE_AFTER_REFUSAL_MS = 50;

    /** A request that was given up could still take effect at any time, and its members could never be let off. */
    private static final long NEVER_MS = Long.MAX_VALUE / 2;

    /** Every image from that offset on shows what became of these leaderships' proposals. */
    record Outcome(long offset, List<LedPartition> proposers) {}

    private final int brokerId;
    private final LongSupplier brokerEpoch;
    private final Consumer<Outcome> onOutcome;
    private final Scheduler scheduler;
    private final Calls calls;
    private final Turn turn;
    private final Queue<LedPartition> wishing = new ArrayDeque<>();
    private boolean busy;

    IsrReporter(int brokerId, LongSupplier brokerEpoch, ClientContext context, Consumer<Outcome> onOutcome) {
        this.brokerId = brokerId;
        this.brokerEpoch = brokerEpoch;
        this.onOutcome = onOutcome;
        this.scheduler = context.environment().scheduler();
        this.calls = new Calls(
                new ClientContext(context.environment(), context.clock(), context.controllers(), NEVER_MS), false);
        this.turn = new Turn(scheduler, this::gather);
    }

    void add(LedPartition partition) {
        wishing.add(partition);
        turn.request();
    }

    void tick() {
        calls.tick();
    }

    private void gather() {
        var request = AlterIsr.newBuilder().setBrokerId(brokerId);
        var proposers = new ArrayList<LedPartition>();
        int members = 0;
        while (!busy && !wishing.isEmpty() && proposers.size() < CHANGES_PER_REQUEST && members < MEMBERS_PER_REQUEST) {
            LedPartition partition = wishing.remove();
            IsrChange change = partition.propose();
            if (change != null) {
                request.addChanges(change);
                proposers.add(partition);
                members += change.getIsrCount();
            }
        }
        if (!proposers.isEmpty()) {
            busy = true;
            send(request, proposers);
        }
    }

    private void send(AlterIsr.Builder request, List<LedPartition> proposers) {
        Write.Builder write = Write.newBuilder().setAlterIsr(request.setBrokerEpoch(brokerEpoch.getAsLong()));
        calls.submit(Request.newBuilder().setWrite(write).build(), reply -> {
            if (reply.hasResult()) {
                finish(reply, proposers);
            } else {
                // Only a result has an offset. A repeat is harmless, as each change names the epochs that it rests on.
                scheduler.schedule(PAUSE_AFTER_REFUSAL_MS, () -> send(request, proposers));
            }
        });
    }

    private void finish(Reply reply, List<LedPartition> proposers) {
        onOutcome.accept(new Outcome(reply.getResult().getOffset(), proposers));
        boolean refused = reply.getResult().getAlterIsr().getRefusedCount() > 0;
        scheduler.schedule(refused ? PAUSE_AFTER_REFUSAL_MS : 0, () -> {
            busy = false;
            gather();
        });
    }
}
