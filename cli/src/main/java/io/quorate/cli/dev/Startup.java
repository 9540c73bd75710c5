package io.quorate.cli.dev;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.QuorumStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Brings a local cluster up to where it can take topics, unless a node dies or the user gives up first. */
final class Startup {
    private static final String REPLICATION_FACTOR = "default.replication.factor";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final long POLL_MS = 50;

    private final Layout layout;
    private final LocalCluster cluster;
    private final CompletableFuture<Void> told;
    private final Instant deadline = Instant.now().plus(PATIENCE);

    Startup(Layout layout, LocalCluster cluster, CompletableFuture<Void> told) {
        this.layout = layout;
        this.cluster = cluster;
        this.told = told;
    }

    /** Returns false if told to stop before the cluster was ready. */
    boolean run() {
        cluster.startControllers();
        try (QuorateClient client = QuorateClient.builder(layout.quorum().addresses())
                .timeout(PATIENCE)
                .build()) {
            awaitUntil(
                    () -> client.describeQuorum(Freshness.LINEARIZABLE),
                    status -> status.getMembersList().stream().allMatch(QuorumStatus.Member::getReachable));
            // Brokers of an earlier run that was killed are still listed as active, under their old epochs.
            Set<Long> oldEpochs = await(client.listBrokers(Freshness.LINEARIZABLE)).getBrokersList().stream()
                    .map(BrokerInfo::getEpoch)
                    .collect(Collectors.toSet());
            cluster.startBrokers(
                    await(client.describeQuorum(Freshness.LINEARIZABLE)).getClusterId());
            setDefaultReplicationFactor(client);
            awaitUntil(() -> client.listBrokers(Freshness.LINEARIZABLE), list -> allAreActive(list, oldEpochs));
            return true;
        } catch (CancellationException e) {
            return false;
        }
    }

    private boolean allAreActive(BrokerList list, Set<Long> oldEpochs) {
        return list.getBrokersList().stream()
                .filter(broker ->
                        broker.getState() == BrokerInfo.State.ACTIVE && !oldEpochs.contains(broker.getEpoch()))
                .map(BrokerInfo::getId)
                .collect(Collectors.toSet())
                .containsAll(layout.brokers().keySet());
    }

    private void setDefaultReplicationFactor(QuorateClient client) {
        int replicas = Math.min(3, layout.brokers().size());
        Configs configs = await(client.describeConfigs(ConfigResources.CLUSTER, Freshness.LINEARIZABLE));
        if (replicas > 0 && !configs.containsConfigs(REPLICATION_FACTOR)) {
            await(client.alterConfigs(AlterConfigs.newBuilder()
                    .setResource(ConfigResources.CLUSTER)
                    .addEdits(ConfigEdit.newBuilder().setKey(REPLICATION_FACTOR).setValue(Integer.toString(replicas)))
                    .build()));
        }
    }

    private <T> void awaitUntil(Supplier<CompletableFuture<T>> read, Predicate<T> ready) {
        while (!ready.test(await(read.get()))) {
            if (Instant.now().isAfter(deadline)) {
                throw new CommandFailure(
                        ExitStatus.UNKNOWN,
                        "STARTUP_FAILED",
                        "Not all nodes were up after 2 minutes. Run with --data-dir, and read the logs in it.");
            }
            await(new CompletableFuture<Boolean>().completeOnTimeout(true, POLL_MS, TimeUnit.MILLISECONDS));
        }
    }

    @CanIgnoreReturnValue
    private <T> T await(CompletableFuture<T> step) {
        Object first = Child.firstToExit(cluster.children(), step, told).join();
        if (told.isDone()) {
            throw new CancellationException();
        }
        if (first instanceof Child dead) {
            ExitStatus status = dead.exitStatus() == ExitStatus.USAGE.code() ? ExitStatus.USAGE : ExitStatus.REFUSED;
            throw new CommandFailure(status, "STARTUP_FAILED", dead.obituary());
        }
        return step.join();
    }
}
