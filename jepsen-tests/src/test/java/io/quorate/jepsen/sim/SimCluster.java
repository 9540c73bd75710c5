package io.quorate.jepsen.sim;

import io.quorate.broker.core.BrokerNode;
import io.quorate.controller.ControllerSettings;
import io.quorate.jepsen.check.Linearizability;
import io.quorate.metadata.Broker;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.PlanStatuses;
import io.quorate.metadata.Topic;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.NodeSettings;
import io.quorate.server.core.calls.CallLimits;
import io.quorate.server.core.state.Retention;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Controllers, brokers and clients on one simulated network, with the checkers that watch them. */
final class SimCluster {
    private static final int BROKERS = 3;
    private static final int CLIENTS = 3;

    final World world;
    final SimNetwork network;
    final NodeSettings settings;
    final CommittedLog log = new CommittedLog();
    final Linearizability calls = new Linearizability(log.ledger, log.leaders);
    final RaftChecker raftChecker;
    final SimOperator operator;
    final Traps traps = new Traps(this);
    final SimPlans plans = new SimPlans(this);
    final SimHistorian historian = new SimHistorian(this);

    /** All that there have been, in order of their first start. */
    final List<SimController> controllers = new ArrayList<>();

    final List<SimBroker> brokers = new ArrayList<>();
    final List<SimClient> clients = new ArrayList<>();
    boolean underFaults = true;

    SimCluster(long seed, int voters) {
        world = new World(seed);
        raftChecker = new RaftChecker(log, world);
        network = new SimNetwork(world);
        network.wiretap = message -> {
            raftChecker.sent(message);
            traps.sent(message);
        };
        var addresses = new TreeMap<Integer, String>();
        IntStream.rangeClosed(1, voters).forEach(id -> addresses.put(id, "controller" + id + ":1"));
        String clusterId = world.chance(0.5) ? "" : "simulated";
        settings = anySettings(Charter.toFound(1, addresses, clusterId));
        for (int id = 1; id <= voters; id++) {
            controllers.add(new SimController(
                    world, network, id, settings.with(Charter.toFound(id, addresses, clusterId)), raftChecker));
        }
        operator = new SimOperator(this);
        for (int id = 1; id <= BROKERS; id++) {
            brokers.add(new SimBroker(world, network, id, operator::addressesToGive, log));
        }
        for (int id = 1; id <= CLIENTS; id++) {
            clients.add(new SimClient(this, id));
        }
    }

    /** Often with tiny limits, so that the paths that production seldom takes are common here. */
    private NodeSettings anySettings(Charter charter) {
        return new NodeSettings(
                charter,
                "simulated",
                FormatLevel.HIGHEST,
                new Timing(world.pick(List.of(250, 500, 1000))),
                new Limits(
                        world.pick(List.of(1, 600, 1 << 20)),
                        world.pick(List.of(1500, 1 << 20)),
                        world.pick(List.of(0, 1 << 20))),
                new CallLimits(
                        world.pick(List.of(8, 1000)),
                        1 << 20,
                        world.pick(List.of(400, 1 << 20)),
                        world.pick(List.of(1500, 1 << 20))),
                new Retention(world.pick(List.of(1500, 3_600_000)), world.pick(List.of(2000, 20_000, 1 << 30))),
                world.pick(List.of(3000, 300_000)),
                new ControllerSettings(world.pick(List.of(2000, 9000)), 500, world.pick(List.of(2, 10_000))));
    }

    List<SimController> liveControllers() {
        return controllers.stream().filter(controller -> !controller.retired).toList();
    }

    List<SimHost> hosts() {
        return Stream.of(liveControllers(), brokers, clients)
                .<SimHost>flatMap(List::stream)
                .toList();
    }

    /** The controller that leads the highest term, if any does. */
    Optional<SimController> leader() {
        return controllers.stream()
                .filter(SimController::leads)
                .max(Comparator.comparingLong(leader -> leader.node.raft().term()));
    }

    /** How far that incarnation of a broker has got, or has left it to its successor to get. */
    long cacheOffset(Broker broker) {
        SimBroker host = brokers.get(broker.id() - 1);
        Broker own = host.node.image().broker(broker.id());
        return own != null && own.epoch() == broker.epoch() && host.node.isServing()
                ? host.node.image().offset()
                : Long.MAX_VALUE;
    }

    void recover() {
        network.heal();
        hosts().forEach(SimHost::recover);
    }

    /** What still keeps the cluster from being whole, with everybody at or past that offset, or null. */
    String unsettled(long offset) {
        if (!operator.isSettled()) {
            return "a change of voters is under way";
        }
        for (SimController voter : operator.voters()) {
            if (!voter.isUp() || voter.node.state().image().offset() < offset || !operator.holdsItsVote(voter)) {
                return voter.name + " is behind, or has no vote";
            }
        }
        MetadataImage image = log.imageAt(log.lastOffset());
        if (image.standing().isPlanUnderWay()) {
            return "a plan is under way: " + PlanStatuses.of(image);
        }
        for (int id = 1; id <= BROKERS; id++) {
            Broker broker = image.broker(id);
            BrokerNode node = brokers.get(id - 1).node;
            if (broker == null
                    || !broker.active()
                    || !node.isServing()
                    || node.image().offset() < offset) {
                return "broker" + id + " is behind or not active: " + broker;
            }
        }
        if (!clients.stream().allMatch(client -> client.hasWatchedThrough(offset))) {
            return "a watcher is behind";
        }
        for (Topic topic : image.topics()) {
            for (int index = 0; index < topic.partitionCount(); index++) {
                Partition partition = topic.partition(index);
                if (partition.leader() == Partition.NO_LEADER
                        || partition.isr().length() < partition.replicas().length()) {
                    return topic.name() + " has " + partition;
                }
            }
        }
        return null;
    }
}
