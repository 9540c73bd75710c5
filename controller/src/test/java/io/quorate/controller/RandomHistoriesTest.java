package io.quorate.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import io.quorate.metadata.Broker;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.ImageChunks;
import io.quorate.metadata.ImageLoader;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.RemoveAcls;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.Sweep;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.constraints.IntRange;

/** Runs random operations and failovers, with batches so small that most of them fall in the middle of a sweep. */
class RandomHistoriesTest {
    private static final int BROKERS = 4;

    enum Action {
        START,
        START_CLEANLY,
        UNREGISTER,
        DRY_RUN,
        HEARTBEAT,
        FENCE,
        SHUT_DOWN,
        BREAK_STREAM,
        WAIT,
        FAIL_OVER,
        CHORE,
        CREATE,
        DELETE,
        CONFIGURE,
        SET_MINIMUM,
        SET_UNCLEAN,
        ADD_PARTITIONS,
        MOVE,
        CANCEL_MOVE,
        ELECT,
        ADD_ACL,
        REMOVE_ACL,
        ALTER_ISR
    }

    record Step(Action action, int target, int detail) {}

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Action> often =
                Arbitraries.of(Action.CHORE, Action.HEARTBEAT, Action.ALTER_ISR, Action.START, Action.START_CLEANLY);
        return Combinators.combine(
                        Arbitraries.oneOf(List.of(often, Arbitraries.of(Action.class))),
                        Arbitraries.of(0, 1, 2, 3),
                        Arbitraries.integers().between(0, 63).withDistribution(RandomDistribution.uniform()))
                .as(Step::new)
                .list()
                .ofMinSize(100)
                .ofMaxSize(300);
    }

    @Property(tries = 250, seed = "1")
    void everyStepKeepsTheInvariantsAndEverySweepEnds(
            @ForAll("histories") List<Step> steps, @ForAll @IntRange(min = 1, max = 5) int batch) {
        Cluster cluster = populated(batch);
        Invariants invariants = new Invariants(cluster);
        invariants.checkNewBatches();
        for (Step step : steps) {
            long epoch = cluster.epochOf(step.target());
            run(cluster, step);
            if (step.action() == Action.START && cluster.epochOf(step.target()) != epoch) {
                invariants.loseUnsyncedData(step.target());
            }
            invariants.checkNewBatches();
        }

        cluster.settle();
        assertThat(cluster.tip.brokers()).allMatch(broker -> broker.sweep() == Sweep.NO_SWEEP);
        assertThat(cluster.tip.configSweepAt()).isEqualTo(-1);
        checkLoads(cluster.tip, cluster.partitions());

        cluster.pass(Cluster.SESSION_MS);
        cluster.settle();
        assertThat(cluster.tip.brokers()).as("once all are silent").allMatch(Broker::fenced);
        invariants.checkNewBatches();
    }

    @Property(tries = 20, seed = "2")
    void anySnapshotAndTheRestOfTheLogGiveTheSameImage(@ForAll("histories") List<Step> steps) {
        Cluster cluster = populated(2);
        Map<MetadataImage, List<ImageChunk>> snapshots = new LinkedHashMap<>();
        for (Step step : steps) {
            run(cluster, step);
            snapshots.computeIfAbsent(cluster.tip, image -> ImmutableList.copyOf(ImageChunks.of(image)));
        }

        snapshots.forEach((image, chunks) -> {
            ImageLoader loader = new ImageLoader();
            chunks.forEach(loader::add);
            MetadataImage replayed = loader.finish();
            assertThat(image).as("an old image, after all later writes").isEqualTo(replayed);
            for (Batch batch : cluster.log) {
                replayed = batch.getBaseOffset() > image.offset() ? replayed.apply(batch, 1) : replayed;
            }
            assertThat(replayed).isEqualTo(cluster.tip);
            checkLoads(replayed, cluster.partitions());
        });
    }

    @Property(tries = 30, seed = "3")
    void theSameStepsGiveTheSameLog(@ForAll("histories") List<Step> steps) {
        Cluster one = populated(3);
        Cluster other = populated(3);

        steps.forEach(step -> List.of(one, other).forEach(cluster -> run(cluster, step)));

        assertThat(one.log).isEqualTo(other.log);
    }

    private static Cluster populated(int maxBatchRecords) {
        Cluster cluster = new Cluster(maxBatchRecords, 1).start(0, 1, 2, 3);
        cluster.configure(
                ConfigResources.CLUSTER, "min.insync.replicas=2", "leader.imbalance.check.interval.seconds=5");
        cluster.create("t0", 6, 3);
        cluster.create("t1", 4, 2);
        return cluster;
    }

    private static void run(Cluster cluster, Step step) {
        int broker = step.target();
        String topic = "t" + step.target();
        int detail = step.detail();
        ConfigResource topicOrCluster = detail % 2 == 0 ? ConfigResources.topic(topic) : ConfigResources.CLUSTER;
        ReassignPartition.Builder move =
                ReassignPartition.newBuilder().setTopic(topic).setPartition(detail % 2);
        Acl.Builder acl = AclChangesTest.acl(topic);
        switch (step.action()) {
            case START -> cluster.register(cluster.registration(broker).setRack("r" + detail % 3));
            case START_CLEANLY ->
                cluster.register(cluster.registration(broker).setPreviousEpoch(cluster.epochOf(broker)));
            case UNREGISTER -> cluster.write(Cluster.unregistration(detail % 2 == 0 ? broker : BROKERS));
            case DRY_RUN -> cluster.dryRun(Cluster.unregistration(broker));
            case HEARTBEAT -> cluster.send(cluster.beat(broker));
            case FENCE -> cluster.send(cluster.beat(broker).setWantsFence(true));
            case SHUT_DOWN -> cluster.send(cluster.beat(broker).setWantsShutdown(true));
            case BREAK_STREAM -> cluster.breakStream(Cluster.streamOf(broker));
            case WAIT -> cluster.pass(detail * 100L, broker, (broker + 1) % BROKERS);
            case FAIL_OVER -> cluster.failOver();
            case CHORE -> IntStream.rangeClosed(0, detail % 6).forEach(i -> cluster.chore());
            case CREATE -> cluster.create(Cluster.topic(topic, 1 + detail % 7, 1 + detail % 3));
            case DELETE -> cluster.delete(DeleteTopic.newBuilder().setName(topic));
            case CONFIGURE ->
                cluster.configure(
                        List.of(ConfigResources.topic(topic), ConfigResources.broker(broker), ConfigResources.CLUSTER)
                                .get(detail % 3),
                        detail % 4 == 0 ? "app.a" : "app.a=" + detail);
            case SET_MINIMUM ->
                cluster.configure(topicOrCluster, "min.insync.replicas" + (detail < 12 ? "" : "=" + (1 + detail % 3)));
            case SET_UNCLEAN -> cluster.configure(topicOrCluster, "unclean.leader.election.enable=" + (detail < 16));
            case ADD_PARTITIONS -> cluster.addPartitions(topic, detail % 9);
            case MOVE -> cluster.reassign(move.setTarget(someBrokers(detail)));
            case CANCEL_MOVE -> cluster.reassign(move.setCancel(true));
            case ELECT ->
                cluster.elect(ElectLeaders.newBuilder().setUnclean(detail < 16).setTopic(detail % 2 == 0 ? topic : ""));
            case ADD_ACL ->
                cluster.write(Write.newBuilder()
                        .setAddAcls(AddAcls.newBuilder().addAcls(acl.setHost("10.0.0.0/" + detail % 4))));
            case REMOVE_ACL ->
                cluster.write(Write.newBuilder()
                        .setRemoveAcls(RemoveAcls.newBuilder()
                                .addFilters(AclFilter.newBuilder().setLike(acl.clearHost()))));
            case ALTER_ISR -> toggleIsrMember(cluster, cluster.tip.topic(topic), detail);
        }
    }

    private static Replicas someBrokers(int detail) {
        List<Integer> brokers = new ArrayList<>(List.of(0, 1, 2, 3));
        Collections.shuffle(brokers, new Random(detail * 7_919L));
        return Replicas.newBuilder()
                .addAllBrokers(brokers.subList(0, 1 + detail % 3))
                .build();
    }

    /** Has each partition's leader add or drop one replica. */
    private static void toggleIsrMember(Cluster cluster, Topic topic, int detail) {
        for (int index = 0; topic != null && index < topic.partitionCount(); index++) {
            Partition partition = topic.partition(index);
            Integer member = partition
                    .replicas()
                    .get((detail + index) % partition.replicas().length());
            List<Integer> isr = new ArrayList<>(partition.isr().asList());
            if (!isr.remove(/* element */ member)) {
                isr.add(member);
            }
            cluster.alterIsr(partition.leader(), List.of(cluster.isrChange(topic.name(), index, isr)));
        }
    }

    private static void checkLoads(MetadataImage image, List<Partition> partitions) {
        for (Broker broker : image.brokers()) {
            int id = broker.id();
            assertThat(partitions).filteredOn(p -> p.replicas().contains(id)).hasSize(image.replicaCount(id));
            assertThat(partitions).filteredOn(p -> p.isr().contains(id)).hasSize(image.inSyncCount(id));
            assertThat(partitions).filteredOn(p -> p.leader() == id).hasSize(image.leaderCount(id));
        }
    }
}
