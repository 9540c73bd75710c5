package io.quorate.broker.core;

import io.quorate.broker.host.Host;
import io.quorate.broker.host.HostFailedException;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The only way to the host: runs its callbacks on its own thread, and notices from the broker's when one hangs. */
final class HostThread {
    private static final Logger LOG = LoggerFactory.getLogger(HostThread.class);

    interface Callback {
        void on(Host host) throws IOException;
    }

    /** One call. It is told from the next by identity, so the host's thread needs no clock. */
    private static final class Running {
        final String name;
        final Object subject;

        Running(String name, Object subject) {
            this.name = name;
            this.subject = subject;
        }

        @Override
        public String toString() {
            return name + "(" + subject + ")";
        }
    }

    private final Hosting hosting;
    private final Scheduler scheduler;
    private final Ticker clock;
    private volatile @Nullable Running running;
    private volatile boolean abandoned;
    private @Nullable Running watched;
    private long watchedSinceMs;
    private boolean blocked;

    HostThread(Hosting hosting, Scheduler scheduler, Ticker clock) {
        this.hosting = hosting;
        this.scheduler = scheduler;
        this.clock = clock;
    }

    /** Runs {@code work} on the host's thread, and {@code then} on the broker's. If the work throws, the broker halts. */
    void run(Runnable work, Runnable then) {
        scheduler.offload(hosting.thread(), work, () -> {
            then.run();
            blocked = false;
        });
    }

    /** Called from within such work. */
    void call(String name, Object subject, Callback callback) {
        if (abandoned) {
            return;
        }
        var call = new Running(name, subject);
        running = call;
        try {
            callback.on(hosting.host());
        } catch (IOException | RuntimeException | Error e) {
            if (!abandoned) {
                LOG.error("The host's {} failed, so the broker stops", call, e);
            }
            throw new HostFailedException(call.toString(), e);
        } finally {
            running = null;
        }
    }

    /** Starts no more callbacks. Any thread may call this. */
    void abandon() {
        abandoned = true;
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Whether a callback of the work under way has overrun its limit. */
    boolean isBlocked() {
        return blocked;
    }

    void tick() {
        Running call = running;
        if (call != watched) {
            watched = call;
            watchedSinceMs = clock.nowMs();
        } else if (call != null && !blocked && clock.nowMs() - watchedSinceMs > hosting.callbackLimitMs()) {
            blocked = true;
            LOG.error(
                    "The host's {} has not returned in {} ms. The broker stays fenced until the host has caught up",
                    call,
                    hosting.callbackLimitMs());
        }
    }
}
