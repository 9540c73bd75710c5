package io.quorate.client.core;

import io.quorate.transport.Address;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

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

    Optional<Address> next(Stream<Address> among, long nowMs) {
        Optional<Address> next = among.filter(address -> of(address).retryAtMs <= nowMs)
                .min(Comparator.comparingLong(address -> of(address).order));
        next.ifPresent(address -> of(address).order = ++dials);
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
