package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.controller.ControllerSettings;
import io.quorate.metadata.Broker;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.proto.api.TransferLeadership;
import io.quorate.proto.api.Write;
import io.quorate.proto.raft.PeerMessage;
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
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Three simulated controllers, three brokers and a client, all up and with fixed settings, for scripted faults. */
final class StoryCluster {
    static final int ELECTION_MS = 500;
    static final int SESSION_MS = 3000;
    static final CallLimits CALL_LIMITS = new CallLimits(256, 1 << 20, 50_000, 1 << 20);

    final World world = new World(Long.getLong("sim.seed", 1));
    final SimNetwork network = new SimNetwork(world);
    final CommittedLog log = new CommittedLog();
    final RaftChecker checker = new RaftChecker(log, world);
    final List<SimController> controllers = new ArrayList<>();
    final List<SimBroker> brokers = new ArrayList<>();
    final Calls client;
    private int paddings;

    StoryCluster() {
        this(1 << 30);
    }

    StoryCluster(long logBytes) {
        this(logBytes, 3_600_000);
    }

    StoryCluster(long logBytes, long verifyIntervalMs) {
        var voters = new TreeMap<>(Map.of(1, "controller1:1", 2, "controller2:1", 3, "controller3:1"));
        List<Address> quorum = voters.values().stream().map(Address::parse).toList();

        network.wiretap = checker::sent;
        for (int id : voters.keySet()) {
            var settings = new NodeSettings(
                    Charter.toFound(id, voters, ""),
                    "simulated",
                    FormatLevel.HIGHEST,
                    new Timing(ELECTION_MS),
                    Limits.DEFAULT,
                    CALL_LIMITS,
                    new Retention(3_600_000, logBytes),
                    verifyIntervalMs,
                    new ControllerSettings(SESSION_MS, 500));
            controllers.add(new SimController(world, network, id, settings, checker));
            brokers.add(new SimBroker(world, network, id, () -> quorum, log));
        }
        controllers.forEach(SimHost::start);
        brokers.forEach(SimHost::start);
        var context = new ClientContext(
                network.environmentOf(new SimProcess(world, "client")), new Controllers(quorum, null), 10_000);
        client = new Calls(context, false);
        context.clock().start(client::tick);
        until(() -> image().brokers().stream().filter(Broker::active).count() == brokers.size());
        write(padding(1));
        world.runFor(ELECTION_MS);
    }

    /** What is committed. */
    MetadataImage image() {
        return log.imageAt(log.lastOffset());
    }

    /** Of the highest term. */
    SimController leader() {
        return controllers.stream()
                .filter(SimController::leads)
                .max(Comparator.comparingLong(leader -> leader.node.raft().term()))
                .orElseThrow();
    }

    SimController follower() {
        return others(leader()).get(0);
    }

    List<SimController> others(SimController controller) {
        return controllers.stream().filter(other -> other != controller).toList();
    }

    /** From the other controllers. Brokers and the client still reach it. */
    void isolate(SimController controller) {
        deafen(controller);
        others(controller).forEach(other -> network.cut(controller.name, other.name));
    }

    void deafen(SimController controller) {
        others(controller).forEach(other -> network.cut(other.name, controller.name));
    }

    /** Acts in the very step that sends the first such message, before anything can come of it. */
    void onFirst(Predicate<PeerMessage> which, Runnable action) {
        Consumer<PeerMessage> usual = network.wiretap;
        network.wiretap = usual.andThen(message -> {
            if (which.test(message)) {
                network.wiretap = usual;
                action.run();
            }
        });
    }

    void awaitSuccessorOf(SimController former) {
        until(() -> others(former).stream().anyMatch(SimController::leads));
    }

    void transferTo(SimController controller) {
        write(Request.newBuilder()
                .setTransfer(TransferLeadership.newBuilder().setNodeId(controller.nodeId))
                .build());
        assertThat(leader()).isSameAs(controller);
    }

    /** The ids of the brokers that have been fenced at any time since that offset. */
    List<Integer> fencedSince(long offset) {
        return log.imagesFrom(offset).stream()
                .flatMap(image -> image.brokers().stream())
                .filter(Broker::fenced)
                .map(Broker::id)
                .distinct()
                .toList();
    }

    static Request creation(String topic) {
        return request(Write.newBuilder()
                .setCreateTopic(CreateTopic.newBuilder().setName(topic).setReplicationFactor(1)));
    }

    static Request request(Write.Builder write) {
        return Request.newBuilder().setWrite(write).build();
    }

    /** A write that grows the log by about that much, and never the image by more. */
    Request padding(int bytes) {
        return request(HostedCluster.setting(ConfigResources.CLUSTER, "app.padding", ++paddings + "x".repeat(bytes)));
    }

    /** Through the client, with its retries. The reply is null until there is one. */
    Supplier<Reply> submit(Request request) {
        var replies = new ArrayList<Reply>();
        client.submit(request, replies::add);
        return () -> replies.isEmpty() ? null : replies.get(0);
    }

    /** Once, of that controller alone. */
    Supplier<Reply> ask(SimController controller, Request request) {
        var tap = new Tap<>(controller, QuorumGrpc.getPipelineMethod());
        tap.say(Requests.newBuilder().addRequests(request).build());
        return () -> tap.heard.stream()
                .flatMap(replies -> replies.getRepliesList().stream())
                .findFirst()
                .orElse(null);
    }

    Reply await(Supplier<Reply> reply) {
        until(() -> reply.get() != null);
        return reply.get();
    }

    /** Returns the write's offset. */
    @CanIgnoreReturnValue
    long write(Request request) {
        return succeed(submit(request));
    }

    @CanIgnoreReturnValue
    long succeed(Supplier<Reply> outcome) {
        Reply reply = await(outcome);
        assertThat(reply.hasFailure()).as(reply.toString()).isFalse();
        return reply.getResult().getOffset();
    }

    /** All at once, each in a batch of its own. */
    void pad(int writes, int bytes) {
        IntStream.range(0, writes)
                .mapToObj(i -> submit(padding(bytes)))
                .toList()
                .forEach(this::succeed);
    }

    void until(BooleanSupplier condition) {
        within(60_000, condition);
    }

    void within(long limitMs, BooleanSupplier condition) {
        assertThat(world.runUntil(condition, limitMs))
                .as("reached within %d ms", limitMs)
                .isTrue();
    }

    void awaitCaughtUp() {
        until(() -> controllers.stream()
                .allMatch(controller -> controller.node.state().image().offset() == log.lastOffset()));
    }
}
