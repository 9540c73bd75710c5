package io.quorate.benchmarks.plan;

import static io.quorate.benchmarks.plan.Peers.ETCD;
import static io.quorate.benchmarks.plan.Peers.JRAFT;
import static io.quorate.benchmarks.plan.Peers.KRAFT;
import static io.quorate.benchmarks.plan.Peers.NONE;
import static io.quorate.benchmarks.plan.Peers.SERVERS;
import static io.quorate.benchmarks.plan.Peers.STORES;
import static io.quorate.benchmarks.plan.Peers.ZERO_LINGER;
import static io.quorate.benchmarks.plan.Session.BROKER_FAULT;
import static io.quorate.benchmarks.plan.Session.FAULTS;
import static io.quorate.benchmarks.plan.Session.KAFKA_BROKERS;
import static io.quorate.benchmarks.plan.Session.LIBRARY;
import static io.quorate.benchmarks.plan.Session.LOAD;
import static io.quorate.benchmarks.plan.Session.SCALE;
import static io.quorate.benchmarks.plan.Target.atLeast;
import static io.quorate.benchmarks.plan.Target.atMost;

import com.google.common.collect.ImmutableList;

/** One row of the comparison. */
public enum Line {
    WRITES("Config writes, 256 in flight", "/s", LOAD, atLeast(4, SERVERS)),
    WRITES_4096("Config writes, 4,096 in flight", "/s", LOAD, atLeast(5, SERVERS)),
    CLIENTS("Config writes, 64 clients with 1 in flight each", "/s", LOAD, atLeast(2, SERVERS)),
    TOPICS("Topic creations, 256 in flight", "/s", LOAD, atLeast(4, KRAFT)),
    LATENCY("One write at a time, p50", "ms", LOAD, atMost(0.8, SERVERS)),
    LATENCY_P99("One write at a time, p99", "ms", LOAD, atMost(0.8, SERVERS)),
    PROPAGATION("Write until a broker's cache holds it, p50", "ms", LOAD, atMost(0.7, STORES)),
    READS("Linearizable reads on a follower, 256 in flight", "/s", LOAD, atLeast(8, STORES)),
    UNARY_READS("The same by plain unary gRPC", "/s", LOAD, atLeast(1, ETCD)),
    RAFT("Raft and its log alone, 100-byte entries, 256 in flight", "/s", LIBRARY, atLeast(2, JRAFT)),
    KILL("Leader killed, until the next write", "ms", FAULTS, atMost(0.5, SERVERS)),
    FREEZE("Leader frozen", "ms", FAULTS, atMost(0.5, SERVERS)),
    TERMINATE("Leader stopped with SIGTERM", "ms", FAULTS, atMost(0.2, KRAFT), SERVERS),
    BROKER_KILL("Broker killed, until other caches show new leaders", "ms", BROKER_FAULT, atMost(1000, NONE)),
    CREATE("Create the partitions (100 a topic, RF 3)", "s", SCALE, atMost(0.1, ZERO_LINGER)),
    HEAP("Live heap of a controller with them", "MiB", SCALE, atMost(0.15, ZERO_LINGER)),
    FENCE("Fence one of six brokers (half of them change)", "s", SCALE, atMost(0.05, ZERO_LINGER)),
    RESTART("Restart all three with them, until the next write", "s", SCALE, atMost(0.125, ZERO_LINGER)),
    COLD_START("Cold start of three, until the first write", "s", FAULTS, atMost(0.5, KRAFT), SERVERS),
    FIRST_MESSAGE(
            "Kafka's brokers: create a topic, until its first message, p50", "ms", KAFKA_BROKERS, atMost(1, KRAFT)),
    FIRST_MESSAGE_AFTER_KILL("The same across a killed leader", "ms", KAFKA_BROKERS, atMost(1, KRAFT));

    private final String title;
    private final String unit;
    private final Session session;
    private final Target target;
    private final ImmutableList<Contender> peers;

    Line(String title, String unit, Session session, Target target) {
        this(title, unit, session, target, target.against());
    }

    /** For a line that runs on more peers than its target names. */
    Line(String title, String unit, Session session, Target target, Peers peers) {
        this(title, unit, session, target, peers.members);
    }

    Line(String title, String unit, Session session, Target target, ImmutableList<Contender> peers) {
        this.title = title;
        this.unit = unit;
        this.session = session;
        this.target = target;
        this.peers = peers;
    }

    public String title() {
        return title;
    }

    public String unit() {
        return unit;
    }

    public Session session() {
        return session;
    }

    public Target target() {
        return target;
    }

    /** Whether it also runs on peers that its target does not go by. */
    public boolean leavesOutPeers() {
        return !peers.equals(target.against());
    }

    public boolean runsOn(Contender system) {
        return system == Contender.QUORATE || peers.contains(system);
    }
}
