package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Lists;
import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.QuorumChanged;
import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TransferLeadership;
import io.quorate.proto.api.VerifyQuorum;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Membership;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.state.Voters;
import io.quorate.transport.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Changes the quorum and replaces its disks, as the manual says to: never so that a majority is lost for good. */
final class SimOperator {
    private static final int MAX_ATTEMPTS = 6;
    private static final int MAX_CONTROLLERS = 12;

    /** A change that has been asked for. Until the voters move past its version, a delayed copy may yet make it. */
    private record Intent(long version, List<SimController> voters) {}

    private final SimCluster cluster;
    private final World world;
    private final List<SimController> founders;
    private final List<Intent> intents = new ArrayList<>();
    private final Set<SimController> wiped = new HashSet<>();
    private final Map<Long, Map<Integer, String>> listedByVersion = new HashMap<>();
    private int hosts;
    private int commands;

    SimOperator(SimCluster cluster) {
        this.cluster = cluster;
        this.world = cluster.world;
        this.founders = List.copyOf(cluster.controllers);
        this.hosts = founders.size();
        cluster.raftChecker.onChange = this::checkWasAskedFor;
    }

    /** Only a new disk's return to its place needs no asking. */
    private void checkWasAskedFor(Membership next) {
        Map<Integer, String> listed = Roster.addressesOf(next.getVotersList());
        Map<Integer, String> before = next.getOutgoingVotersCount() > 0
                ? Roster.addressesOf(next.getOutgoingVotersList())
                : listedByVersion.get(next.getVersion() - 1);
        listedByVersion.put(next.getVersion() - 1, before);
        listedByVersion.put(next.getVersion(), listed);
        verify(
                listed.equals(before)
                        || intents.stream()
                                .anyMatch(intent -> intent.version() == next.getVersion() - 1
                                        && addressesOf(intent.voters()).equals(listed)),
                "Nobody asked for %s",
                next);
        intents.removeIf(intent -> intent.version() < next.getVersion());
    }

    private static SortedMap<Integer, String> addressesOf(List<SimController> voters) {
        var addresses = new TreeMap<Integer, String>();
        voters.forEach(voter -> addresses.put(voter.nodeId, voter.address()));
        return addresses;
    }

    private Membership committed() {
        return cluster.raftChecker.copies.membership();
    }

    /** The hosts of the committed voters or, during a change, of the new ones. */
    List<SimController> voters() {
        return committed() == null ? founders : hostsOf(committed().getVotersList());
    }

    private List<SimController> hostsOf(List<Member> members) {
        return members.stream()
                .map(member -> cluster.controllers.stream()
                        .filter(host -> host.store.self().equals(member.getReplica())
                                || host.address().equals(member.getAddress()))
                        .reduce((earlier, later) -> later)
                        .orElseThrow())
                .toList();
    }

    /** For a broker's or a client's {@code --quorum}: all voters, or any one. */
    List<Address> addressesToGive() {
        List<Address> all =
                voters().stream().map(voter -> Address.parse(voter.address())).toList();
        return world.chance(0.5) ? all : List.of(world.pick(all));
    }

    /** Whether the host's present disk is a voter for good, as far as the committed log goes. */
    boolean holdsItsVote(SimController host) {
        Replica replica = host.store.self();
        return committed() != null
                && host.store.isFounded()
                && Voters.isAmong(committed().getVotersList(), replica)
                && (committed().getOutgoingVotersCount() == 0
                        || Voters.isAmong(committed().getOutgoingVotersList(), replica));
    }

    boolean isSettled() {
        return committed() != null && committed().getOutgoingVotersCount() == 0;
    }

    /** Gives the host a blank disk, if the others remain a majority of every set of voters that there may be. */
    boolean replaceDisk(SimController victim, boolean damaged) {
        if (!isSettled()
                || !voters().contains(victim)
                || !isListedWhereItIs(victim)
                || !keepsMajority(voters(), victim)) {
            return false;
        }
        if (!intents.stream()
                .allMatch(intent -> !intent.voters().contains(victim) || keepsMajority(intent.voters(), victim))) {
            return false;
        }
        victim.crash(true);
        victim.insertBlankDisk();
        wiped.add(victim);
        Charter charter = charterOf(victim.nodeId, victim.address());
        victim.settings = victim.settings.with(damaged ? charter.afterRepair() : charter);
        return true;
    }

    private boolean isListedWhereItIs(SimController host) {
        return host.address()
                .equals(Roster.addressesOf(committed().getVotersList()).get(host.nodeId));
    }

    private boolean keepsMajority(List<SimController> set, SimController victim) {
        long keeping = set.stream()
                .filter(host ->
                        host != victim && (holdsItsVote(host) || (!voters().contains(host) && !wiped.contains(host))))
                .count();
        return keeping > set.size() / 2;
    }

    private Charter charterOf(int nodeId, String address) {
        SortedMap<Integer, String> addresses = addressesOf(voters());
        addresses.put(nodeId, address);
        return Charter.toFound(nodeId, addresses, cluster.settings.charter().clusterId());
    }

    /** Asks for any size, keeping any of the voters. A newcomer may take the id of one that goes. */
    boolean resize() {
        if (!isSettled() || cluster.controllers.size() > MAX_CONTROLLERS) {
            return false;
        }
        List<SimController> before = voters();
        int size = world.pick(List.of(1, 3, 3, 5, 7));
        var next = new ArrayList<>(
                before.stream().filter(voter -> world.chance(0.7)).limit(size).toList());
        List<String> contacts = Lists.transform(addressesToGive(), Address::toString);
        while (next.size() < size) {
            int nodeId = 1 + world.random().nextInt(9);
            if (next.stream().noneMatch(voter -> voter.nodeId == nodeId)) {
                next.add(addHost(nodeId, Charter.toJoin(nextAddress(), contacts, "")));
                next.getLast().start();
            }
        }
        ask(before, next);
        return true;
    }

    /** Carries a voter's disk to another address, and has that listed. */
    boolean move(SimController old) {
        if (!isSettled() || !holdsItsVote(old) || old.retired || !intents.isEmpty()) {
            return false;
        }
        old.crash(false);
        old.retired = true;
        SimController moved = addHost(old.nodeId, charterOf(old.nodeId, nextAddress()));
        moved.store = old.store;
        moved.start();
        ask(voters(), voters());
        return true;
    }

    /** Asks again for a move that faults kept from being listed, as the moved node's warning says to. */
    void finishMoves() {
        if (commands == 0 && isSettled() && !voters().stream().allMatch(this::isListedWhereItIs)) {
            ask(voters(), voters());
        }
    }

    boolean isIdle() {
        return commands == 0;
    }

    private String nextAddress() {
        return "controller" + ++hosts + ":1";
    }

    private SimController addHost(int nodeId, Charter charter) {
        var host =
                new SimController(world, cluster.network, nodeId, cluster.settings.with(charter), cluster.raftChecker);
        cluster.controllers.add(host);
        return host;
    }

    private void ask(List<SimController> before, List<SimController> next) {
        var change = ChangeQuorum.newBuilder().setIfVersion(committed().getVersion());
        before.forEach(voter -> change.addRemove(voter.nodeId));
        change.putAllAdd(addressesOf(next));
        intents.add(new Intent(change.getIfVersion(), next));
        command(Request.newBuilder().setChangeQuorum(change).build(), MAX_ATTEMPTS, reply -> {
            QuorumChanged changed = reply.getResult().getQuorumChanged();
            // After another's change it succeeds only if that has left nothing to do, and may then list further voters.
            var expected = new HashMap<>(changed.getFormerVotersMap());
            expected.keySet().removeAll(change.getRemoveList());
            expected.putAll(change.getAddMap());
            boolean overtaken =
                    changed.getVersion() > change.getIfVersion() && expected.equals(changed.getFormerVotersMap());
            verify(
                    changed.getVotersMap().equals(overtaken ? expected : change.getAddMap()),
                    "%s was not asked for",
                    changed);
            verify(
                    changed.getVotersMap()
                                    .equals(listedByVersion.getOrDefault(changed.getVersion(), addressesOf(founders)))
                            && committed().getVersion() >= changed.getVersion(),
                    "%s is not committed",
                    changed);
            if (!changed.getVotersMap().equals(changed.getFormerVotersMap())) {
                world.reached.add("a change to "
                        + (next.size() > before.size() ? "more" : next.size() < before.size() ? "fewer" : "as many")
                        + " voters");
            }
        });
    }

    void transfer() {
        var transfer = TransferLeadership.newBuilder().setNodeId(world.pick(voters()).nodeId);
        command(Request.newBuilder().setTransfer(transfer).build(), 1, reply -> world.reached.add("a transfer"));
    }

    void verifyDigests() {
        command(
                Request.newBuilder()
                        .setVerifyQuorum(VerifyQuorum.getDefaultInstance())
                        .build(),
                1,
                reply -> {
                    QuorumVerified verified = reply.getResult().getQuorumVerified();
                    verify(verified.getConsistent(), "The digests differ: %s", verified);
                    if (verified.getMembersList().stream()
                                    .filter(member -> !member.getDigest().isEmpty())
                                    .count()
                            > 1) {
                        world.reached.add("a comparison of digests");
                    }
                });
    }

    /** Runs a command of its own, which ends with its call. */
    void command(Request request, int attempts, Consumer<Reply> onSuccess) {
        var process = new SimProcess(world, "operator");
        var context = new ClientContext(
                cluster.network.environmentOf(process), new Controllers(addressesToGive(), null), 4000);
        var calls = new Calls(context, false);
        context.clock().start(calls::tick);
        commands++;
        calls.submit(request, reply -> {
            commands--;
            Reason reason = reply.getFailure().getReason();
            process.execute(() -> {
                process.kill();
                cluster.network.closeLinksOf(process);
            });
            if (!reply.hasFailure()) {
                onSuccess.accept(reply);
            } else if (attempts > 1
                    && cluster.underFaults
                    && (reason == Reason.VOTER_CATCHING_UP || reason == Reason.VOTER_NOT_READY)) {
                command(request, attempts - 1, onSuccess);
            }
            world.reached.add(reason.name());
        });
    }
}
