package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableList;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import java.util.HashMap;
import java.util.Map;

/** How long each broker has been up or down, as far as this leader has seen. */
final class Absences {
    private record Spell(boolean active, long sinceMs) {}

    private ImmutableList<Broker> seen = ImmutableList.of();
    private Map<Integer, Spell> spells = Map.of();

    @SuppressWarnings("ReferenceEquality") // Images share the list until a broker changes.
    void observe(MetadataImage tip, long nowMs) {
        if (tip.brokers() != seen) {
            seen = tip.brokers();
            Map<Integer, Spell> next = new HashMap<>();
            for (Broker broker : seen) {
                Spell spell = spells.get(broker.id());
                next.put(
                        broker.id(),
                        spell != null && spell.active() == broker.active() ? spell : new Spell(broker.active(), nowMs));
            }
            spells = next;
        }
    }

    long unchangedForMs(Broker broker, long nowMs) {
        return nowMs - verifyNotNull(spells.get(broker.id())).sinceMs();
    }

    boolean isDead(MetadataImage tip, Broker broker, long nowMs) {
        return !broker.active() && unchangedForMs(broker, nowMs) >= ClusterConfigs.deadAfterMs(tip);
    }

    boolean mayStillTakeReplicas(MetadataImage tip, int brokerId, long nowMs) {
        Broker broker = tip.broker(brokerId);
        return broker != null && !broker.cordoned() && !isDead(tip, broker, nowMs);
    }
}
