package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.controller.plan.PlannedMove;
import io.quorate.metadata.MetadataImage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;

/** The moves that have yet to begin. Those between the same brokers queue together, so a busy broker costs one look and not thousands. */
final class Backlog {
    private static final int MAX_LOOKS_PER_STEP = 10_000;

    private record Lane(ImmutableIntArray gaining, ImmutableIntArray brokers, Deque<PlannedMove> moves) {}

    private final Deque<Lane> lanes = new ArrayDeque<>();
    private final int planned;
    private int left;
    private int skipped;

    Backlog(List<PlannedMove> moves) {
        Map<List<ImmutableIntArray>, Lane> byBrokers = new LinkedHashMap<>();
        for (PlannedMove move : moves) {
            ImmutableIntArray gaining = BrokerLists.minus(move.to(), move.from());
            ImmutableIntArray brokers = MoveBatch.brokersOf(move.from(), move.to());
            byBrokers
                    .computeIfAbsent(List.of(gaining, brokers), _ -> new Lane(gaining, brokers, new ArrayDeque<>(1)))
                    .moves()
                    .add(move);
        }
        lanes.addAll(byBrokers.values());
        planned = moves.size();
        left = planned;
    }

    int planned() {
        return planned;
    }

    int left() {
        return left;
    }

    /** How many could not begin when their turn came, and have to be planned again. */
    int skipped() {
        return skipped;
    }

    /** Begins what it can, one move from each lane in turn. Returns the brokers that are down and awaited. */
    Set<Integer> beginSome(MetadataImage tip, MoveBatch batch, IntPredicate isGivenUp) {
        Set<Integer> awaited = new TreeSet<>();
        int blocked = 0;
        for (int looks = 0; looks < MAX_LOOKS_PER_STEP && blocked < lanes.size() && batch.hasRoom(); looks++) {
            Lane lane = lanes.remove();
            if (lane.gaining().stream().anyMatch(isGivenUp)) {
                left -= lane.moves().size();
                skipped += lane.moves().size();
                continue;
            }
            ImmutableIntArray down = BrokerLists.keep(lane.gaining(), id -> !tip.isActive(id));
            awaited.addAll(down.asList());
            if (down.isEmpty() && batch.hasSlotsOn(lane.brokers())) {
                blocked = 0;
                left--;
                skipped += batch.begin(lane.moves().remove()) ? 0 : 1;
            } else {
                blocked++;
            }
            if (!lane.moves().isEmpty()) {
                lanes.add(lane);
            }
        }
        return awaited;
    }
}
