package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.api.Reason;

/** Tells for how long a caller has not been reading. */
final class StallWatch {
    /** A caller that has left an answer or an image unread for this long is cut off: it pins old state in memory. */
    static final long MAX_STALL_MS = 30_000;

    private long readAtMs;

    StallWatch(long nowMs) {
        this.readAtMs = nowMs;
    }

    static Status cutOff() {
        return FailureStatus.of(
                Reason.QUORUM_UNAVAILABLE, "Nothing was read for %d s. Ask again.".formatted(MAX_STALL_MS / 1000));
    }

    /** A caller that reads as fast as it is sent to is seldom found writable. */
    void sawReading(long nowMs) {
        readAtMs = nowMs;
    }

    long stalledForMs(boolean writable, long nowMs) {
        readAtMs = writable ? nowMs : readAtMs;
        return nowMs - readAtMs;
    }
}
