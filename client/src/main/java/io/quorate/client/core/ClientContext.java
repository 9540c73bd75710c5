package io.quorate.client.core;

import io.quorate.transport.Environment;
import io.quorate.transport.Ticker;

/**
 * What all of one client's streams share.
 *
 * @param timeoutMs how long a call may go without progress
 */
public record ClientContext(Environment environment, Ticker clock, Controllers controllers, long timeoutMs) {
    /** How often the owner of the clock should tick. */
    public static final long TICK_MS = 20;

    private static final long MAX_PATIENCE_MS = 500;

    public ClientContext(Environment environment, Controllers controllers, long timeoutMs) {
        this(environment, new Ticker(environment.scheduler(), TICK_MS), controllers, timeoutMs);
    }

    /** How long a controller may take over a ping before others are tried: well within the timeout. */
    long patienceMs() {
        return Math.min(timeoutMs / 8, MAX_PATIENCE_MS);
    }
}
