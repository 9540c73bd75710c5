package io.quorate.client.core;

import io.quorate.transport.Address;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Which address to try next: the one tried longest ago, and none again before its back-off is over. */
final class Rotation {
    private static final long FIRST_BACKOFF_MS = 25;
    private static final long MAX_BACKOFF_MS = 1000;

    private static final class Tries {
        long order;
        long retryAtMs;
        long backoffMs = FIRST_BACKOFF_MS;
    }

    private final RandomGenerator random;
    private final Map<Address, Tries> tries = new HashMap<>();
    private long dials;

    Rotation(RandomGenerator random) {
        this.random = random;
    }

    @Nullable
    Address next(List<Address> among, Predicate<Address> wanted, long nowMs) {
        Address next = null;
        for (Address address : among) {
            if (wanted.test(address)
                    && of(address).retryAtMs <= nowMs
                    && (next == null || of(address).order < of(next).order)) {
                next = address;
            }
        }
        if (next != null) {
            of(next).order = ++dials;
        }
        return next;
    }

    void disappointed(Address address, long nowMs) {
        Tries failed = of(address);
        failed.retryAtMs = nowMs + failed.backoffMs / 2 + random.nextLong(failed.backoffMs / 2);
        failed.backoffMs = Math.min(2 * failed.backoffMs, MAX_BACKOFF_MS);
    }

    void forgive(Address address) {
        of(address).retryAtMs = 0;
        of(address).backoffMs = FIRST_BACKOFF_MS;
    }

    private Tries of(Address address) {
        return tries.computeIfAbsent(address, untried -> {
            // Untried addresses come first and in random order, which spreads clients over the controllers.
            var fresh = new Tries();
            fresh.order = -1 - random.nextLong(Long.MAX_VALUE);
            return fresh;
        });
    }
}
