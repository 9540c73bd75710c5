package io.quorate.jepsen.sim;

import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.AwaitBrokers;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.ListTopics;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TransferLeadership;
import io.quorate.proto.api.Write;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** The production {@link Calls} on a simulated host, making random calls that contend for a few topic names. */
final class SimClient extends SimHost {
    private static final List<String> TOPICS = List.of("a", "b", "c", "d");

    private final List<Address> quorum;
    private final int voters;
    private final CallChecker checker;
    private final CommittedLog log;
    final List<SimWatcher> watchers = new ArrayList<>();
    private SimWatcher watcher;
    private Calls calls;
    private long lastOffset;
    private int tags;
    boolean busy = true;

    SimClient(
            World world,
            SimNetwork network,
            int id,
            List<Address> quorum,
            int voters,
            CallChecker checker,
            CommittedLog log) {
        super(world, network, "client" + id);
        this.quorum = quorum;
        this.voters = voters;
        this.checker = checker;
        this.log = log;
    }

    @Override
    void launch(Environment environment) {
        var context =
                new ClientContext(environment, new Controllers(quorum, null), world.pick(List.of(800, 3000, 10_000)));
        calls = new Calls(context, world.chance(0.3));
        context.clock().start(calls::tick);
        watcher = null;
        process.execute(this::work);
    }

    @Override
    void shutDown(Runnable done) {
        calls.close();
        done.run();
    }

    boolean hasWatchedItAll() {
        return watcher != null && watcher.isAtRest();
    }

    /** Writes, and then reads, each until it works. */
    void writeThenRead(Runnable done) {
        untilItWorks(this::setConfig, () -> untilItWorks(tag -> listTopics(Read.newBuilder()), done));
    }

    private void untilItWorks(Function<String, Request.Builder> request, Runnable done) {
        process.execute(() -> call(request, reply -> {
            if (reply.hasFailure()) {
                untilItWorks(request, done);
            } else {
                done.run();
            }
        }));
    }

    private void work() {
        if (watcher == null || watcher.ending != null) {
            watcher = new SimWatcher(world, log, calls, lastOffset);
            watchers.add(watcher);
        }
        if (!busy || world.chance(0.02)) {
            watcher.pause(busy && world.chance(0.4));
        }
        if (busy) {
            for (int burst = world.chance(0.2) ? world.random().nextInt(12) : 1; burst > 0; burst--) {
                call(
                        this::anyRequest,
                        reply -> lastOffset =
                                Math.max(lastOffset, reply.getResult().getOffset()));
            }
            process.schedule(world.random().nextInt(100), this::work);
        }
    }

    private void call(Function<String, Request.Builder> tagged, Consumer<Reply> then) {
        String tag = name + "-" + ++tags;
        Request request = tagged.apply(tag).build();
        calls.submit(request, checker.begin(request, tag).andThen(then));
    }

    private Request.Builder anyRequest(String tag) {
        int roll = world.random().nextInt(200);
        if (roll < 4) {
            return Request.newBuilder()
                    .setAwaitBrokers(AwaitBrokers.newBuilder().setOffset(lastOffset));
        } else if (roll < 8) {
            Request.Builder dryRun = setConfig(tag);
            dryRun.getWriteBuilder().setDryRun(true);
            return dryRun;
        } else if (roll < 20) {
            return write(Write.newBuilder().setReassignPartition(anyMove()));
        } else if (roll < 24) {
            return write(
                    Write.newBuilder().setElectLeaders(ElectLeaders.newBuilder().setUnclean(world.chance(0.3))));
        } else if (roll < 60) {
            return setConfig(tag);
        } else if (roll < 105) {
            return write(Write.newBuilder()
                    .setCreateTopic(CreateTopic.newBuilder()
                            .setName(world.pick(TOPICS))
                            .setPartitions(1 + world.random().nextInt(6))
                            .setReplicationFactor(1 + world.random().nextInt(3))
                            .putConfigs(CallChecker.TAG, tag)));
        } else if (roll < 125) {
            return write(
                    Write.newBuilder().setDeleteTopic(DeleteTopic.newBuilder().setName(world.pick(TOPICS))));
        } else if (roll < 175) {
            return listTopics(Read.newBuilder());
        } else if (roll < 187) {
            return listTopics(Read.newBuilder().setAtLeast(lastOffset));
        } else if (roll < 199) {
            return listTopics(Read.newBuilder().setStale(true));
        }
        return Request.newBuilder()
                .setTransfer(TransferLeadership.newBuilder()
                        .setNodeId(1 + world.random().nextInt(voters)));
    }

    private ReassignPartition.Builder anyMove() {
        var move = ReassignPartition.newBuilder().setTopic(world.pick(TOPICS));
        return world.chance(0.2)
                ? move.setCancel(true)
                : move.setTarget(Replicas.newBuilder()
                        .addAllBrokers(world.pick(List.of(List.of(1), List.of(3, 2), List.of(2, 1, 3)))));
    }

    private Request.Builder setConfig(String tag) {
        return write(Write.newBuilder()
                .setAlterConfigs(AlterConfigs.newBuilder()
                        .setResource(ConfigResources.CLUSTER)
                        .addEdits(
                                ConfigEdit.newBuilder().setKey(CallChecker.TAG).setValue(tag))));
    }

    private static Request.Builder write(Write.Builder write) {
        return Request.newBuilder().setWrite(write);
    }

    private static Request.Builder listTopics(Read.Builder read) {
        return Request.newBuilder().setRead(read.setListTopics(ListTopics.getDefaultInstance()));
    }
}
