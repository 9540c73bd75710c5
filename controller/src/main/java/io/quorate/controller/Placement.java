package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ComparisonChain;
import com.google.common.math.IntMath;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Chooses the replicas of one topic's new partitions. Unlike Kafka it counts what brokers hold and lead already, so
 * many small topics spread as evenly as one large one.
 *
 * <p>Ties fall at random, and so does the order of followers. The partitions that one broker leads therefore have
 * different successors, and its death loads no single survivor.
 */
final class Placement {
    private static final class Rack {
        int brokers;
        long replicas;
        int replicasOfPartition;
    }

    private static final class Candidate {
        final int id;
        final boolean fenced;
        final Rack rack;
        int replicas;
        int leaders;
        int leadersOfTopic;
        boolean holdsPartition;

        Candidate(MetadataImage tip, Broker broker, Rack rack) {
            id = broker.id();
            fenced = broker.fenced();
            this.rack = rack;
            replicas = tip.replicaCount(id);
            leaders = tip.leaderCount(id);
        }
    }

    private final List<Candidate> candidates = new ArrayList<>();
    private final int factor;
    private final RandomGenerator random;

    /** One more than a fair share. A new broker catches up by degrees, and never takes a whole topic's traffic. */
    private final int maxLeadersOfTopic;

    Placement(MetadataImage tip, int partitions, int factor, RandomGenerator random) {
        this.factor = factor;
        this.random = random;
        Map<String, Rack> racks = new HashMap<>();
        for (Broker broker : usableBrokers(tip)) {
            Candidate candidate = new Candidate(tip, broker, racks.computeIfAbsent(broker.rack(), name -> new Rack()));
            candidate.rack.brokers++;
            candidate.rack.replicas += candidate.replicas;
            candidates.add(candidate);
        }
        int active =
                (int) candidates.stream().filter(candidate -> !candidate.fenced).count();
        maxLeadersOfTopic = IntMath.divide(partitions, active, RoundingMode.CEILING) + 1;
    }

    static void requireEnoughBrokers(MetadataImage tip, int factor) {
        List<Broker> usable = usableBrokers(tip);
        if (usable.stream().noneMatch(Broker::active)) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR, "No broker is active to lead the topic. Start a broker first.");
        }
        if (factor > usable.size()) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR,
                    "The replication factor is " + factor + ", but the number of usable brokers is " + usable.size()
                            + ". Add brokers, or lower it.");
        }
    }

    /** Fenced brokers count, so that a topic can have its full replication factor during a restart. */
    private static List<Broker> usableBrokers(MetadataImage tip) {
        return tip.brokers().stream()
                .filter(broker -> broker.active() || broker.fenced())
                .toList();
    }

    /** The next partition's replicas. The first is active, and is to lead. */
    int[] next() {
        Candidate[] chosen = new Candidate[factor];
        chosen[0] = take(this::compareAsLeader);
        chosen[0].leaders++;
        chosen[0].leadersOfTopic++;
        for (int i = 1; i < factor; i++) {
            int position = 1 + random.nextInt(i);
            chosen[i] = chosen[position];
            chosen[position] = take(Placement::compareAsFollower);
        }
        int[] replicas = new int[factor];
        for (int i = 0; i < factor; i++) {
            replicas[i] = chosen[i].id;
            chosen[i].holdsPartition = false;
            chosen[i].rack.replicasOfPartition = 0;
        }
        return replicas;
    }

    /** Gives the partition a replica on the first broker in this order that does not hold one yet. */
    private Candidate take(Comparator<Candidate> order) {
        Candidate best = null;
        int ties = 0;
        for (Candidate candidate : candidates) {
            if (candidate.holdsPartition) {
                continue;
            }
            int comparison = best == null ? -1 : order.compare(candidate, best);
            if (comparison < 0) {
                best = candidate;
                ties = 1;
            } else if (comparison == 0 && random.nextInt(++ties) == 0) {
                best = candidate;
            }
        }
        Candidate taken = verifyNotNull(best, "too few brokers for %s replicas", factor);
        taken.holdsPartition = true;
        taken.replicas++;
        taken.rack.replicas++;
        taken.rack.replicasOfPartition++;
        return taken;
    }

    private int compareAsLeader(Candidate a, Candidate b) {
        return ComparisonChain.start()
                .compareFalseFirst(a.fenced, b.fenced)
                .compareFalseFirst(a.leadersOfTopic >= maxLeadersOfTopic, b.leadersOfTopic >= maxLeadersOfTopic)
                .compare(a.leaders, b.leaders)
                .compare(a.replicas, b.replicas)
                .compare(a.rack.replicas * b.rack.brokers, b.rack.replicas * a.rack.brokers)
                .result();
    }

    private static int compareAsFollower(Candidate a, Candidate b) {
        return ComparisonChain.start()
                .compare(a.rack.replicasOfPartition, b.rack.replicasOfPartition)
                .compareFalseFirst(a.fenced, b.fenced)
                .compare(a.replicas, b.replicas)
                .compare(a.rack.replicas * b.rack.brokers, b.rack.replicas * a.rack.brokers)
                // Those that lead fewer are about to lead, and need their room for replicas then.
                .compare(b.leaders, a.leaders)
                .result();
    }
}
