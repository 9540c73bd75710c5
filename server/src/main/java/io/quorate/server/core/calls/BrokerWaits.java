package io.quorate.server.core.calls;

import io.quorate.proto.api.Reason;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;

/** Calls that wait until every live broker has reported an offset. */
final class BrokerWaits {
    private final Queue<Call> calls = new PriorityQueue<>(Comparator.comparingLong(BrokerWaits::offsetOf));
    private long highestOffset;

    int size() {
        return calls.size();
    }

    /** What brokers are asked to report at once, where they would otherwise wait for their next heartbeat. */
    long highestOffset() {
        return highestOffset;
    }

    void add(Call call) {
        calls.add(call);
        highestOffset = Math.max(highestOffset, offsetOf(call));
    }

    void release(LongSupplier slowestOffset, Consumer<Call> done) {
        long reached = calls.isEmpty() ? -1 : slowestOffset.getAsLong();
        while (!calls.isEmpty() && offsetOf(calls.element()) <= reached) {
            done.accept(calls.remove());
        }
    }

    void expire(long arrivedBeforeMs) {
        Call.failOld(
                calls,
                Function.identity(),
                arrivedBeforeMs,
                Reason.WAIT_TIMED_OUT,
                call -> "Some live broker has not yet applied offset %d. Check the brokers' logs."
                        .formatted(offsetOf(call)));
    }

    static long offsetOf(Call call) {
        return call.request().getAwaitBrokers().getOffset();
    }
}
