package io.quorate.controller;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.Sweep;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/**
 * Chooses the replicas of one topic's new partitions. Unlike Kafka it counts what brokers hold and lead already, so
 * many small topics spread as evenly as one large one.
 *
 * <p>Every partition adds to both counts, so both stay even only while some broker is behind in both. Wherever there
 * is a choice, a spare replica therefore goes to a broker that is ahead in leaders, and a spare leadership to one that
 * is ahead in replicas.
 *
 * <p>Ties fall at random, and so does the order of followers. The partitions that one broker leads therefore have
 * different successors, and its death loads no single survivor.
 */
final class Placement {
    private static final class Rack {
        final int position;
        final List<Candidate> brokers = new ArrayList<>();
        long replicas;
        int replicasOfPartition;

        Rack(int position) {
            this.position = position;
        }
    }

    private static final class Candidate {
        final int id;
        final boolean fenced;
        final Rack rack;
        final int positionInRack;
        int replicas;
        int leaders;
        int leadersOfTopic;
        boolean holdsPartition;
        int luck;

        Candidate(MetadataImage tip, Broker broker, Rack rack) {
            id = broker.id();
            fenced = broker.fenced();
            this.rack = rack;
            positionInRack = rack.brokers.size();
            replicas = tip.replicaCount(id);
            leaders = tip.leaderCount(id);
        }
    }

    /** Finds the best of each rack, then of those. A change to a whole rack leaves the order within it alone. */
    private static final class Ranking {
        private final List<Tournament<Candidate>> withinRacks = new ArrayList<>();
        private final Tournament<Candidate> acrossRacks;

        Ranking(Collection<Rack> racks, Comparator<Candidate> order) {
            for (Rack rack : racks) {
                withinRacks.add(new Tournament<>(rack.brokers, order));
            }
            acrossRacks = new Tournament<>(Lists.transform(withinRacks, Tournament::winner), order);
        }

        Candidate best() {
            return acrossRacks.winner();
        }

        void update(Candidate changed) {
            Tournament<Candidate> rack = withinRacks.get(changed.rack.position);
            rack.set(changed.positionInRack, changed);
            acrossRacks.set(changed.rack.position, rack.winner());
        }
    }

    private final int factor;
    private final RandomGenerator random;
    private final Ranking dueToLead;
    private final Ranking dueToFollow;

    /** One more than a fair share. A new broker catches up by degrees, and never takes a whole topic's traffic. */
    private final int maxLeadersOfTopic;

    Placement(MetadataImage tip, int partitions, int factor, RandomGenerator random) {
        this.factor = factor;
        this.random = random;
        int active = 0;
        int usable = 0;
        Map<String, Rack> racks = new LinkedHashMap<>();
        for (Broker broker : tip.brokers()) {
            // Fenced brokers count, so that a topic can have its full replication factor during a restart.
            if (!broker.cordoned()
                    && (broker.active() || (broker.fenced() && broker.sweep() != Sweep.UNREGISTRATION))) {
                active += broker.active() ? 1 : 0;
                usable++;
                Rack rack = racks.computeIfAbsent(broker.rack(), name -> new Rack(racks.size()));
                Candidate candidate = new Candidate(tip, broker, rack);
                candidate.luck = random.nextInt();
                rack.brokers.add(candidate);
                rack.replicas += candidate.replicas;
            }
        }
        requireEnoughBrokers(active, usable, factor);
        maxLeadersOfTopic = IntMath.divide(partitions, active, RoundingMode.CEILING) + 1;
        dueToLead = new Ranking(racks.values(), (a, b) -> compareAsLeader(a, b, false));
        dueToFollow = new Ranking(racks.values(), Placement::compareAsFollower);
    }

    private static void requireEnoughBrokers(int active, int usable, int factor) {
        if (active == 0) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR,
                    "No broker is active to lead the topic. Start or uncordon one first.");
        }
        if (factor > usable) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR,
                    "The replication factor is " + factor + ", but the number of usable brokers is " + usable
                            + ". Add brokers, or lower it.");
        }
    }

    /** The next partition's replicas. The first is active, and is to lead. */
    ImmutableIntArray next() {
        List<Candidate> chosen = new ArrayList<>(factor);
        for (int i = 0; i < factor; i++) {
            Candidate taken = take(i == 0 ? dueToLead.best() : dueToFollow.best());
            chosen.add(random.nextInt(i + 1), taken);
            if (i < factor - 1) {
                dueToFollow.update(taken);
            }
        }
        Candidate leader = Collections.min(chosen, (a, b) -> compareAsLeader(a, b, true));
        Collections.swap(chosen, 0, chosen.indexOf(leader));
        leader.leaders++;
        leader.leadersOfTopic++;

        ImmutableIntArray.Builder replicas = ImmutableIntArray.builder(factor);
        for (Candidate replica : chosen) {
            replicas.add(replica.id);
            replica.holdsPartition = false;
            replica.rack.replicasOfPartition = 0;
            replica.luck = random.nextInt();
        }
        for (Candidate replica : chosen) {
            dueToLead.update(replica);
            dueToFollow.update(replica);
        }
        return replicas.build();
    }

    private static Candidate take(Candidate taken) {
        taken.holdsPartition = true;
        taken.replicas++;
        taken.rack.replicas++;
        taken.rack.replicasOfPartition++;
        return taken;
    }

    private int compareAsLeader(Candidate a, Candidate b, boolean fullerFirst) {
        int order = Boolean.compare(a.fenced, b.fenced);
        order = order != 0
                ? order
                : Boolean.compare(a.leadersOfTopic >= maxLeadersOfTopic, b.leadersOfTopic >= maxLeadersOfTopic);
        order = order != 0 ? order : Integer.compare(a.leaders, b.leaders);
        order = order != 0 ? order : fullerFirst ? compareLoads(b, a) : compareLoads(a, b);
        return order != 0 ? order : Integer.compare(a.luck, b.luck);
    }

    private static int compareAsFollower(Candidate a, Candidate b) {
        int order = Boolean.compare(a.holdsPartition, b.holdsPartition);
        order = order != 0 ? order : Integer.compare(a.rack.replicasOfPartition, b.rack.replicasOfPartition);
        order = order != 0 ? order : Boolean.compare(a.fenced, b.fenced);
        order = order != 0 ? order : Integer.compare(a.replicas, b.replicas);
        order = order != 0 ? order : Integer.compare(b.leaders, a.leaders);
        order = order != 0 ? order : compareLoads(a, b);
        return order != 0 ? order : Integer.compare(a.luck, b.luck);
    }

    /** By the broker's replicas, then by its rack's for each broker there. */
    private static int compareLoads(Candidate a, Candidate b) {
        return a.replicas != b.replicas
                ? Integer.compare(a.replicas, b.replicas)
                : Long.compare(a.rack.replicas * b.rack.brokers.size(), b.rack.replicas * a.rack.brokers.size());
    }
}
