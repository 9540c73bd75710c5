package io.quorate.server.core.calls;

/**
 * Bounds on the work that a node takes on. Past them a call waits and then gets {@code BUSY}, which is safe to retry.
 *
 * @param calls in each queue of waiting calls
 * @param queuedBytes of requests that wait to be decided or forwarded
 * @param backlogBytes of log that the leader has proposed and that is not yet committed and synced
 * @param receiptBytes the rough heap cost of remembered outcomes
 */
public record CallLimits(int calls, long queuedBytes, long backlogBytes, long receiptBytes) {
    public static final CallLimits DEFAULT = new CallLimits(65_536, 32 << 20, 4 << 20, 32 << 20);
}
