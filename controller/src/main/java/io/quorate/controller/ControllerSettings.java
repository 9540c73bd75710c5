package io.quorate.controller;

import static com.google.common.base.Preconditions.checkArgument;

/**
 * How patient a controller is with brokers, and how much of a sweep it does at once.
 *
 * @param sessionTimeoutMs how long a broker may be silent before it is fenced
 * @param reconnectGraceMs how long a broker has to heartbeat again once its heartbeat stream has broken
 * @param maxBatchRecords the most records in one batch of a sweep
 */
public record ControllerSettings(long sessionTimeoutMs, long reconnectGraceMs, int maxBatchRecords) {
    public static final int DEFAULT_MAX_BATCH_RECORDS = 2_000;

    public ControllerSettings {
        checkArgument(sessionTimeoutMs > 0, "the session timeout must be positive, not %s ms", sessionTimeoutMs);
        checkArgument(reconnectGraceMs >= 0, "the reconnect grace must be 0 or more, not %s ms", reconnectGraceMs);
        checkArgument(maxBatchRecords > 0, "a batch must hold at least one record, not %s", maxBatchRecords);
    }

    public ControllerSettings(long sessionTimeoutMs, long reconnectGraceMs) {
        this(sessionTimeoutMs, reconnectGraceMs, DEFAULT_MAX_BATCH_RECORDS);
    }
}
