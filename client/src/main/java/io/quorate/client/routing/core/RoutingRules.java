package io.quorate.client.routing.core;

import io.quorate.transport.Address;
import java.util.List;
import java.util.function.Predicate;

/**
 * One routing client's settings.
 *
 * @param timeoutMs how long a call may take, with all its attempts
 * @param maxAgeMs routes this old are refreshed, though no call has failed
 * @param maxIdleMs a topic that has had no call for this long is forgotten
 * @param notLeader the failures with which a broker turns a call away, having done nothing
 * @param dead the failures after which it is not known what the broker did
 */
public record RoutingRules(
        List<Address> bootstrap,
        long timeoutMs,
        long firstBackoffMs,
        long maxBackoffMs,
        long maxAgeMs,
        long maxIdleMs,
        Predicate<Throwable> notLeader,
        Predicate<Throwable> dead) {}
