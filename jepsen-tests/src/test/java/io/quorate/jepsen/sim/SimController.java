package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Membership;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.store.MemoryStore;
import io.quorate.raft.store.StoreException;
import io.quorate.server.core.Disk;
import io.quorate.server.core.Node;
import io.quorate.server.core.NodeSettings;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.List;
import java.util.SortedMap;

/** The production {@link Node} on a simulated host. */
final class SimController extends SimHost {
    private final RaftChecker checker;
    private final int diskMs;
    final int nodeId;
    NodeSettings settings;
    MemoryStore store;
    Node node;
    SimWorker logWriter;

    /** It has been removed from the quorum, or its disk has gone to another host. */
    boolean retired;

    SimController(World world, SimNetwork network, int nodeId, NodeSettings settings, RaftChecker checker) {
        super(world, network, Address.parse(settings.charter().address()).host());
        this.nodeId = nodeId;
        this.settings = settings;
        this.checker = checker;
        this.diskMs = world.pick(List.of(1, 3, 12));
        insertBlankDisk();
    }

    String address() {
        return settings.charter().address();
    }

    boolean leads() {
        return isUp() && node.raft().isLeader();
    }

    void insertBlankDisk() {
        store = new MemoryStore(nodeId, world.random().nextLong());
        checker.copies.addDisk(store);
    }

    @Override
    void launch(Environment environment) {
        store.reopen();
        correctLoneVoterList();
        String conflict = settings.charter().conflictWith(store.recovered());
        verify(conflict == null, "%s would refuse to start: %s", name, conflict);
        logWriter = new SimWorker(world, process, diskMs);
        node = new Node(settings, environment, new Disk(store, logWriter, new SimWorker(world, process, 30)));
        network.listen(process, node.endpoints());
        process.afterEachStep(checker.watch(node));
        process.onHalt = this::halt;
        process.execute(() -> node.start(current -> {}, this::leave));
    }

    /** A node that is told that it is alone refuses to start once its quorum has grown, and says what to give it. */
    private void correctLoneVoterList() {
        Charter charter = settings.charter();
        if (charter.voters().size() == 1 && charter.conflictWith(store.recovered()) != null) {
            SortedMap<Integer, String> voters =
                    Roster.addressesOf(store.recovered().lastMembership().getVotersList());
            voters.put(nodeId, address());
            settings = settings.with(new Charter(address(), voters, List.of(), charter.clusterId(), false));
        }
    }

    private void halt(RuntimeException cause) {
        // A blank node whose place has been given away is turned away.
        boolean expected = cause instanceof StoreException
                ? store.hasFailed()
                : node.raft().founding() == null && !hasAVotersPlace();
        if (!expected || store.isCondemned()) {
            throw cause;
        }
        world.reached.add(cause instanceof StoreException ? "a halt on a failed sync" : "a blank node turned away");
        crash(false);
    }

    private boolean hasAVotersPlace() {
        Membership committed = checker.copies.membership();
        return committed != null
                && !checker.wasVotedOut(address())
                && address()
                        .equals(Roster.addressesOf(committed.getVotersList()).get(nodeId));
    }

    private void leave() {
        verify(checker.copies.membership().getRemovedList().contains(store.self()), "%s left unasked", name);
        world.reached.add("a removed node that stops");
        retired = true;
        crash(false);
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
        logWriter.slowdown = 1;
    }
}
