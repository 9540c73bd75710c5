package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.controller.ControllerSettings;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.NodeSettings;
import io.quorate.server.core.calls.CallLimits;
import io.quorate.server.core.state.Retention;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;

/** One simulated controller and three brokers with {@link RecordingHost}s, for stories of what a host is told. */
final class HostedCluster {
    final World world = new World(1);
    final SimNetwork network = new SimNetwork(world);
    final CommittedLog log = new CommittedLog();
    final Environment client = network.environmentOf(new SimProcess(world, "client"));
    final SimController controller;
    private final List<SimBroker> brokers = new ArrayList<>();
    private final Calls calls;

    HostedCluster() {
        this(1 << 30);
    }

    HostedCluster(long logBytes) {
        var address = new Address("controller1", 1);
        var settings = new NodeSettings(
                Charter.toFound(1, new TreeMap<>(Map.of(1, address.toString())), ""),
                "simulated",
                FormatLevel.HIGHEST,
                new Timing(250),
                new Limits(1 << 20, 1 << 20, 1 << 20),
                CallLimits.DEFAULT,
                new Retention(3_600_000, logBytes),
                300_000,
                new ControllerSettings(30_000, 500));
        controller = new SimController(world, network, 1, settings, new RaftChecker(log, world));
        controller.start();
        var context = new ClientContext(client, new Controllers(List.of(address), null), 10_000);
        calls = new Calls(context, false);
        context.clock().start(calls::tick);
        for (int id = 1; id <= 3; id++) {
            brokers.add(new SimBroker(world, network, id, () -> List.of(address), log));
            broker(id).host = new RecordingHost();
            start(id);
        }
    }

    SimBroker broker(int id) {
        return brokers.get(id - 1);
    }

    RecordingHost host(int id) {
        return (RecordingHost) broker(id).host;
    }

    MetadataImage image() {
        return log.imageAt(log.lastOffset());
    }

    Partition partition(String topic) {
        return image().topic(topic).partition(0);
    }

    void start(int id) {
        broker(id).start();
        until(() -> broker(id).node.isServing() && image().broker(id).active());
        settle();
    }

    void stop(int id) {
        broker(id).stop();
        until(() -> !broker(id).isUp());
        settle();
    }

    void kill(int id) {
        broker(id).crash(false);
        until(() -> image().broker(id).fenced());
        settle();
    }

    long epochOf(int id) {
        return image().broker(id).epoch();
    }

    /** Creates a topic of one partition. */
    void create(String topic, int minIsr, Integer... replicas) {
        write(Write.newBuilder()
                .setCreateTopic(CreateTopic.newBuilder()
                        .setName(topic)
                        .putConfigs("min.insync.replicas", String.valueOf(minIsr))
                        .addAssignments(Replicas.newBuilder().addAllBrokers(List.of(replicas)))));
    }

    void configure(ConfigResource resource, String key, String value) {
        write(setting(resource, key, value));
    }

    static Write.Builder setting(ConfigResource resource, String key, String value) {
        return Write.newBuilder()
                .setAlterConfigs(AlterConfigs.newBuilder()
                        .setResource(resource)
                        .addEdits(ConfigEdit.newBuilder().setKey(key).setValue(value)));
    }

    void write(Write.Builder write) {
        AtomicReference<Reply> reply = submit(Request.newBuilder().setWrite(write));
        until(() -> reply.get() != null);
        assertThat(reply.get().getFailure().getMessage()).isEmpty();
        settle();
    }

    AtomicReference<Reply> submit(Request.Builder request) {
        var reply = new AtomicReference<Reply>();
        calls.submit(request.build(), reply::set);
        return reply;
    }

    void until(BooleanSupplier condition) {
        assertThat(world.runUntil(condition, 60_000))
                .as("reached within a minute")
                .isTrue();
    }

    /** Long enough for all that is under way to end. */
    void settle() {
        world.runFor(800);
    }
}
