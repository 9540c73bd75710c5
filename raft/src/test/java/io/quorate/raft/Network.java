package io.quorate.raft;

import io.quorate.proto.raft.PeerMessage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Carries a {@link Scenario}'s messages in order, except for those that it is told to drop or hold. */
final class Network {
    final List<Predicate<PeerMessage>> dropRules = new ArrayList<>();
    final List<Predicate<PeerMessage>> holdRules = new ArrayList<>();
    final List<PeerMessage> sent = new ArrayList<>();
    private final List<PeerMessage> held = new ArrayList<>();
    private final List<PeerMessage> underWay = new ArrayList<>();

    void send(PeerMessage message) {
        sent.add(message);
        if (dropRules.stream().noneMatch(rule -> rule.test(message))) {
            (holdRules.stream().anyMatch(rule -> rule.test(message)) ? held : underWay).add(message);
        }
    }

    List<PeerMessage> takeArrivals() {
        return take(underWay);
    }

    List<PeerMessage> takeHeld() {
        holdRules.clear();
        return take(held);
    }

    private static List<PeerMessage> take(List<PeerMessage> messages) {
        List<PeerMessage> taken = List.copyOf(messages);
        messages.clear();
        return taken;
    }
}
