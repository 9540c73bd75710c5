package io.quorate.transport.grpc;

import java.util.HashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs why connections fail, within a bound: a client that is turned away tries again, and a stranger may never stop. */
public final class RefusalLog {
    static final int MAX_LINES = 20;
    static final long PERIOD_MS = 600_000;

    private static final Logger LOG = LoggerFactory.getLogger(RefusalLog.class);

    private final LongSupplier clockMs;
    private final Set<String> logged = new HashSet<>();
    private long forgetAtMs;

    public RefusalLog(LongSupplier clockMs) {
        this.clockMs = clockMs;
    }

    public void warn(String line) {
        long nowMs = clockMs.getAsLong();
        if (nowMs >= forgetAtMs) {
            forgetAtMs = nowMs + PERIOD_MS;
            logged.clear();
        }
        if (logged.size() < MAX_LINES && logged.add(line)) {
            LOG.warn(
                    "{}{}",
                    line,
                    logged.size() < MAX_LINES ? "" : " No more of these are logged for up to 10 minutes.");
        }
    }
}
