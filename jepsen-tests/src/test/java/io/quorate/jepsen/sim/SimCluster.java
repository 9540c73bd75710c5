package io.quorate.jepsen.sim;

import com.google.common.collect.Maps;
import io.quorate.controller.ControllerSettings;
import io.quorate.metadata.Broker;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.NodeSettings;
import io.quorate.server.core.calls.CallLimits;
import io.quorate.server.core.state.Retention;
import io.quorate.transport.Address;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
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
    final RaftChecker raftChecker;
    final CallChecker callChecker = new CallChecker(log, this::cacheOffset);
    final List<SimController> controllers = new ArrayList<>();
    final List<SimBroker> brokers = new ArrayList<>();
    final List<SimClient> clients = new ArrayList<>();

    SimCluster(long seed, int voters) {
        world = new World(seed);
        raftChecker = new RaftChecker(log, voters);
        network = new SimNetwork(world);
        var addresses = new TreeMap<Integer, Address>();
        IntStream.rangeClosed(1, voters).forEach(id -> addresses.put(id, new Address("controller" + id, 1)));
        settings = anySettings(addresses);
        List<Address> all = List.copyOf(addresses.values());
        for (int id = 1; id <= voters; id++) {
            controllers.add(new SimController(
                    world,
                    network,
                    id,
                    settings.with(Charter.toFound(
                            id, settings.charter().voters(), settings.charter().clusterId())),
                    raftChecker));
        }
        for (int id = 1; id <= BROKERS; id++) {
            brokers.add(new SimBroker(world, network, id, world.chance(0.5) ? all : List.of(world.pick(all)), log));
        }
        for (int id = 1; id <= CLIENTS; id++) {
            clients.add(new SimClient(
                    world, network, id, world.chance(0.5) ? all : List.of(world.pick(all)), voters, callChecker, log));
        }
    }

    /** Often with tiny limits, so that the paths that production seldom takes are common here. */
    private NodeSettings anySettings(SortedMap<Integer, Address> voters) {
        return new NodeSettings(
                Charter.toFound(
                        1, Maps.transformValues(voters, Address::toString), world.chance(0.5) ? "" : "simulated"),
                "simulated",
                FormatLevel.HIGHEST,
                new Timing(world.pick(List.of(250, 500))),
                new Limits(
                        world.pick(List.of(1, 600, 1 << 20)),
                        world.pick(List.of(1500, 1 << 20)),
                        world.pick(List.of(0, 1 << 20))),
                new CallLimits(
                        world.pick(List.of(8, 1000)),
                        1 << 20,
                        world.pick(List.of(400, 1 << 20)),
                        world.pick(List.of(1500, 1 << 20))),
                new Retention(world.pick(List.of(500, 3_600_000)), world.pick(List.of(2000, 20_000, 1 << 30))),
                world.pick(List.of(700, 300_000)),
                new ControllerSettings(world.pick(List.of(2000, 9000)), 500, world.pick(List.of(2, 10_000))));
    }

    List<SimHost> hosts() {
        return Stream.of(controllers, brokers, clients)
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
    private long cacheOffset(Broker broker) {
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

    /** What still keeps the cluster from being whole and at rest, or null. */
    String unsettled() {
        MetadataImage image = log.imageAt(log.lastOffset());
        for (SimController controller : controllers) {
            if (controller.node.state().image().offset() != image.offset()) {
                return controller.name + " is behind";
            }
            if (!controller.holdsItsVote(log)) {
                return controller.name + " has no vote";
            }
        }
        for (int id = 1; id <= BROKERS; id++) {
            Broker broker = image.broker(id);
            if (broker == null
                    || !broker.active()
                    || !brokers.get(id - 1).node.isServing()
                    || brokers.get(id - 1).node.image().offset() != image.offset()) {
                return "broker" + id + " is behind or not active: " + broker;
            }
        }
        if (!clients.stream().allMatch(SimClient::hasWatchedItAll)) {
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
