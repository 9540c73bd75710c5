package io.quorate.jepsen.chaos;

import io.quorate.client.QuorateException;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** The one bound on every wait. It is far above what anything takes even on a busy machine, as a run is not about speed. */
final class Patience {
    static final Duration LIMIT = Duration.ofMinutes(5);

    private Patience() {}

    static void until(String what, ThrowingRunnable assertion) {
        Awaitility.await(what)
                .atMost(LIMIT)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .dontCatchUncaughtExceptions()
                .ignoreExceptionsInstanceOf(QuorateException.class)
                .untilAsserted(assertion);
    }
}
