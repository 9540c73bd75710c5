package io.quorate.raft;

import static io.quorate.raft.Traffic.sentBy;
import static io.quorate.raft.Traffic.sentTo;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Rejection;
import io.quorate.raft.reads.ReadGrant;
import io.quorate.raft.replication.Progress;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.raft.store.MemoryStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A cluster that a test directs step by step. Messages and writes take no time unless the script says so, and time moves
 * only in {@link #pass} and {@link #elect}. A verb that gives a node something to do also {@link #settle}s.
 */
final class Scenario {
    static final int A = 1;
    static final int B = 2;
    static final int C = 3;
    static final int D = 4;
    static final int E = 5;

    static final Timing TIMING = new Timing(1000);
    static final long TIMEOUT = TIMING.electionMs();
    static final long HEARTBEAT = TIMING.heartbeatMs();

    /** Small, so that a few values fill an append or a window, and settled entries are read back from the store. */
    static final Limits LIMITS = new Limits(64, 256, 0);

    private static final int MAX_ROUNDS_TO_SETTLE = 1000;

    /** A linearizable read. */
    interface Read {
        /** The oldest state that it may be served from, or empty while it has to wait. */
        Optional<List<String>> answer();
    }

    private final Map<Integer, Machine> machines = new TreeMap<>();
    private final Network network = new Network();
    private final List<Rejection> rejections = new ArrayList<>();
    private final Referee referee = new Referee();
    private long nowMs;

    private Scenario(int... nodes) {
        IntStream.of(nodes).forEach(node -> machines.put(node, new Machine(node, charter(node, "", nodes))));
        machines.values().forEach(Machine::start);
        machines.values().forEach(machine -> referee.addDisk(machine.store));
    }

    /** Blank nodes that have yet to say a word. */
    static Scenario voters(int... nodes) {
        return new Scenario(nodes);
    }

    static String addressOf(int node) {
        return "node" + node;
    }

    static Charter charter(int self, String clusterId, int... nodes) {
        var addresses = new TreeMap<Integer, String>();
        IntStream.of(nodes).forEach(node -> addresses.put(node, addressOf(node)));
        return Charter.toFound(self, addresses, clusterId);
    }

    static String[] numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toArray(String[]::new);
    }

    /** Lets time pass, with no other candidate heard, until the node leads a new term. */
    Scenario elect(int node) {
        Predicate<PeerMessage> rivals = sentBy(node).negate().and(PeerMessage::hasVoteRequest);
        long oldTerm = raft(node).term();
        long deadlineMs = nowMs + 10 * TIMEOUT;
        drop(rivals).settle();
        while (!raft(node).isLeader() || raft(node).term() == oldTerm) {
            assertThat(nowMs).as("the time by which node %d is elected", node).isLessThan(deadlineMs);
            pass(TIMING.tickMs());
        }
        network.dropRules.remove(rivals);
        return this;
    }

    /** Proposes the values one by one, settling after each. */
    Scenario propose(int node, String... values) {
        for (String value : values) {
            raft(node).propose(ByteString.copyFromUtf8(value));
            settle();
        }
        return this;
    }

    Scenario transfer(int leader, int target) {
        raft(leader).transferTo(raft(leader).roster().voterWithId(target), nowMs);
        return settle();
    }

    Read read(int node) {
        long ticket = raft(node).requestRead();
        var grants = grantsOn(node);
        settle();
        return () -> grants.stream()
                .filter(grant -> grant.ticket() >= ticket)
                .findFirst()
                .map(grant -> Machine.valuesOf(referee.committedThrough(grant.index())));
    }

    Scenario snapshot(int node) {
        machines.get(node).snapshot();
        return settle();
    }

    /** Trims the log to the newest snapshot. */
    Scenario trim(int node) {
        raft(node).trimTo(raft(node).log().newestSnapshot());
        return settle();
    }

    /** Tells the observers that their connection to the peer broke, be it true or not. */
    Scenario hintLinkBroke(int peer, int... observers) {
        IntStream.of(observers).forEach(node -> raft(node).linkBroke(addressOf(peer), nowMs));
        return settle();
    }

    Scenario drop(Predicate<PeerMessage> which) {
        network.dropRules.add(which);
        return this;
    }

    Scenario cutOneWay(int sender, int receiver) {
        return drop(sentBy(sender).and(sentTo(receiver)));
    }

    Scenario cut(int one, int other) {
        return cutOneWay(one, other).cutOneWay(other, one);
    }

    Scenario isolate(int node) {
        return drop(sentBy(node).or(sentTo(node)));
    }

    /** Stops dropping messages. */
    Scenario heal() {
        network.dropRules.clear();
        return this;
    }

    Scenario hold(Predicate<PeerMessage> which) {
        network.holdRules.add(which);
        return this;
    }

    /** Stops holding messages, and hands over those held so far, to deliver later or never. */
    List<PeerMessage> takeHeld() {
        return network.takeHeld();
    }

    Scenario release() {
        return deliver(takeHeld());
    }

    /** Delivers the messages even across a cut. */
    Scenario deliver(List<PeerMessage> messages) {
        messages.forEach(this::receive);
        return settle();
    }

    Scenario holdDisk(int node) {
        machines.get(node).diskHeld = true;
        return this;
    }

    /** Lets that many writes through a held disk. */
    Scenario finishWrites(int node, int count) {
        for (int i = 0; i < count; i++) {
            machines.get(node).finishWrite();
            settle();
        }
        return this;
    }

    Scenario releaseDisk(int node) {
        machines.get(node).diskHeld = false;
        return settle();
    }

    Scenario slowDisk(int node, long writeTakesMs) {
        machines.get(node).writeTakesMs = writeTakesMs;
        return this;
    }

    /** Cuts the power: the write under way is lost. */
    Scenario crash(int... nodes) {
        IntStream.of(nodes).forEach(node -> machines.get(node).crash());
        return this;
    }

    /** Crashes the nodes if they are up, and starts them with working disks. They act once the cluster next settles. */
    Scenario restart(int... nodes) {
        IntStream.of(nodes).forEach(node -> machines.get(node).start());
        return this;
    }

    Scenario restartWith(int node, Charter charter) {
        machines.get(node).charter = charter;
        return restart(node);
    }

    /** Starts blank nodes that know only the contact, and gives them time to catch up. */
    Scenario join(int contact, int... nodes) {
        for (int node : nodes) {
            start(node, node, Charter.toJoin(addressOf(node), List.of(addressOf(contact)), ""));
        }
        return pass(4 * HEARTBEAT);
    }

    /** Starts a blank node. The script calls it by {@code name}, which need not be its id. */
    Scenario start(int name, int nodeId, Charter charter) {
        machines.put(name, new Machine(nodeId, charter));
        referee.addDisk(store(name));
        return restart(name);
    }

    /** Has the leader make these nodes the voters, at the addresses where they now run. */
    Scenario change(int leader, int... nodes) {
        raft(leader)
                .changeVoters(IntStream.of(nodes)
                        .mapToObj(machines::get)
                        .map(machine -> Member.newBuilder()
                                .setReplica(machine.store.recovered().self())
                                .setAddress(machine.charter.address())
                                .build())
                        .toList());
        return settle();
    }

    List<Integer> votersOn(int node) {
        return raft(node).roster().voters().stream().map(Replica::getNodeId).toList();
    }

    /** Restarts the node on a blank disk. */
    Scenario wipe(int node) {
        return start(node, node, machines.get(node).charter);
    }

    Scenario pass(long durationMs) {
        settle();
        for (long endMs = nowMs + durationMs; nowMs < endMs; ) {
            nowMs += TIMING.tickMs();
            running().forEach(machine -> machine.raft.tick(nowMs));
            settle();
        }
        return this;
    }

    /** Runs until nothing more can happen without time passing. */
    Scenario settle() {
        for (int round = 0; round < MAX_ROUNDS_TO_SETTLE; round++) {
            for (Machine machine : running()) {
                machine.run(network, nowMs);
                referee.check(machine.raft);
            }
            List<PeerMessage> arrivals = network.takeArrivals();
            if (arrivals.isEmpty()) {
                return this;
            }
            arrivals.forEach(this::receive);
        }
        throw new AssertionError("The nodes keep messaging each other although no time passes.");
    }

    /** Hands a message to its node, which does not flush yet. */
    void receive(PeerMessage message) {
        running().stream()
                .filter(machine -> machine.charter.address().equals(message.getToAddress()))
                .forEach(machine -> Optional.ofNullable(machine.raft.receive(message, nowMs))
                        .ifPresent(rejections::add));
    }

    private List<Machine> running() {
        return machines.values().stream().filter(Machine::isUp).toList();
    }

    Raft raft(int node) {
        return machines.get(node).raft;
    }

    MemoryStore store(int node) {
        return machines.get(node).store;
    }

    long nowMs() {
        return nowMs;
    }

    /** The running nodes that believe that they lead. */
    List<Integer> leaders() {
        return running().stream()
                .filter(machine -> machine.raft.isLeader())
                .map(machine -> machine.raft.self().getNodeId())
                .toList();
    }

    List<ReadGrant> grantsOn(int node) {
        return machines.get(node).grants;
    }

    List<String> appliedOn(int node) {
        return machines.get(node).applied();
    }

    /** The values that the node holds, committed or not. */
    List<String> loggedOn(int node) {
        return machines.get(node).valuesThrough(raft(node).log().lastIndex());
    }

    /** What the leader knows of the node's present disk. */
    Progress progress(int leader, int node) {
        return raft(leader).followers().stream()
                .filter(follower -> follower.replica().equals(raft(node).self()))
                .findAny()
                .orElseThrow();
    }

    /** What was sent since {@link #forgetTraffic}, whether or not it arrived. */
    List<PeerMessage> sent(Predicate<PeerMessage> which) {
        return network.sent.stream().filter(which).toList();
    }

    Scenario forgetTraffic() {
        network.sent.clear();
        return this;
    }

    List<Rejection> rejections() {
        return rejections;
    }
}
