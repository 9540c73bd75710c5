package io.quorate.client.routing.core;

import io.quorate.proto.api.BrokerInfo;
import io.quorate.transport.Address;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.random.RandomGenerator;

/** Whom to ask for metadata. The brokers take turns, so that one with an old cache cannot keep a client in the dark. */
final class Brokers {
    private static final long SHUN_MS = 10_000;

    private final List<Address> bootstrap;
    private final Map<Address, Long> shunnedUntilMs = new HashMap<>();
    private List<Address> known = List.of();
    private int turn;

    Brokers(List<Address> bootstrap, RandomGenerator random) {
        this.bootstrap = bootstrap;
        this.turn = random.nextInt();
    }

    void learn(List<BrokerInfo> brokers) {
        known = brokers.stream()
                .filter(broker -> broker.getState() != BrokerInfo.State.FENCED)
                .flatMap(broker -> dialable(broker.getAddress()).stream())
                .toList();
    }

    private static List<Address> dialable(String address) {
        try {
            return List.of(Address.parse(address));
        } catch (IllegalArgumentException notAnAddress) {
            // A broker that is not this library's may have registered any text as its host.
            return List.of();
        }
    }

    /** The known brokers, then the original addresses, and last those of either kind that have lately let us down. */
    Queue<Address> inOrderOfPromise(long nowMs) {
        turn++;
        shunnedUntilMs.values().removeIf(untilMs -> untilMs <= nowMs);
        var distinct = new LinkedHashSet<Address>();
        for (List<Address> addresses : List.of(known, bootstrap)) {
            for (int i = 0; i < addresses.size(); i++) {
                distinct.add(addresses.get(Math.floorMod((long) turn + i, addresses.size())));
            }
        }
        var order = new ArrayList<>(distinct);
        order.sort(Comparator.comparing(shunnedUntilMs::containsKey));
        return new ArrayDeque<>(order);
    }

    void shun(Address broker, long nowMs) {
        shunnedUntilMs.put(broker, nowMs + SHUN_MS);
    }

    void forgive(Address broker) {
        shunnedUntilMs.remove(broker);
    }
}
