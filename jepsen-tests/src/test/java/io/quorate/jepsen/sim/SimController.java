package io.quorate.jepsen.sim;

import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.store.MemoryStore;
import io.quorate.raft.store.StoredState;
import io.quorate.server.core.Disk;
import io.quorate.server.core.Node;
import io.quorate.server.core.NodeSettings;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.List;

/** The production {@link Node} on a simulated host. */
final class SimController extends SimHost {
    private final int nodeId;
    NodeSettings settings;
    private final RaftChecker checker;
    private final int diskMs;
    MemoryStore store;
    Node node;
    SimWorker logWriter;
    boolean wiped;

    SimController(World world, SimNetwork network, int nodeId, NodeSettings settings, RaftChecker checker) {
        super(world, network, Address.parse(settings.charter().address()).host());
        this.nodeId = nodeId;
        this.settings = settings;
        this.checker = checker;
        this.diskMs = world.pick(List.of(1, 3, 12));
        this.store = new MemoryStore(nodeId, world.random().nextLong());
        checker.addVoterDisk(store);
    }

    boolean leads() {
        return isUp() && node.raft().isLeader();
    }

    void wipe() {
        crash(true);
        store = new MemoryStore(nodeId, world.random().nextLong());
        wiped = true;
        checker.addVoterDisk(store);
    }

    /** Whether the present disk is a voter for good, as far as the committed log goes. */
    boolean holdsItsVote(CommittedLog log) {
        StoredState stored = store.recovered();
        Membership changed = log.membership();
        return stored.founding() != null
                && (changed == null
                        ? !wiped
                        : isAmong(changed.getVotersList(), stored.self())
                                && (changed.getOutgoingVotersCount() == 0
                                        || isAmong(changed.getOutgoingVotersList(), stored.self())));
    }

    private static boolean isAmong(List<Member> members, Replica replica) {
        return members.stream().anyMatch(member -> member.getReplica().equals(replica));
    }

    @Override
    void launch(Environment environment) {
        store.reopen();
        logWriter = new SimWorker(world, process, diskMs);
        node = new Node(settings, environment, new Disk(store, logWriter, new SimWorker(world, process, 30)));
        network.listen(process, node.endpoints());
        process.afterEachStep(checker.watch(node));
        process.execute(() -> node.start(current -> {}, () -> crash(false)));
    }

    @Override
    void shutDown(Runnable done) {
        node.handOver(done);
    }

    @Override
    void crash(boolean powerCut) {
        if (isUp()) {
            super.crash(powerCut);
            logWriter.crashed();
        }
    }

    @Override
    void recover() {
        super.recover();
        logWriter.hung = false;
    }
}
