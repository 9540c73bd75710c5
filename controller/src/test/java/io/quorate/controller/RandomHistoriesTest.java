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
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.Sweep;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;

/** Runs random operations and failovers, with batches so small that most of them fall in the middle of a sweep. */
class RandomHistoriesTest {
    private static final int BROKERS = 4;

    enum Action {
        START,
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
        ALTER_ISR
    }

    record Step(Action action, int target, int detail) {}

    @Provide
    Arbitrary<List<Step>> histories() {
        Arbitrary<Action> often = Arbitraries.of(Action.CHORE, Action.HEARTBEAT, Action.ALTER_ISR, Action.START);
        return Combinators.combine(
                        Arbitraries.oneOf(List.of(often, Arbitraries.of(Action.class))),
                        Arbitraries.of(0, 1, 2, 3),
                        Arbitraries.integers().between(0, 63))
                .as(Step::new)
                .list()
                .ofMinSize(20)
                .ofMaxSize(200);
    }

    @Property(tries = 300, seed = "1")
    void everyStepKeepsTheInvariantsAndEverySweepEnds(
            @ForAll("histories") List<Step> steps, @ForAll @IntRange(min = 1, max = 5) int batch) {
        Cluster cluster = populated(batch);
        for (Step step : steps) {
            MetadataImage before = cluster.tip;
            run(cluster, step);
            checkInvariants(cluster);
            checkProgression(before, cluster.tip);
        }

        cluster.settle();
        assertThat(cluster.tip.brokers()).extracting(Broker::sweep).containsOnly(Sweep.NO_SWEEP);
        checkInvariants(cluster);

        cluster.pass(Cluster.SESSION_MS);
        cluster.settle();
        assertThat(cluster.fencedBrokers()).as("once all are silent").hasSize(BROKERS);
    }

    @Property(tries = 100, seed = "2")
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
        cluster.create("t0", 6, 3);
        cluster.create("t1", 4, 2);
        return cluster;
    }

    private static void run(Cluster cluster, Step step) {
        int broker = step.target();
        String topic = "t" + step.target();
        int detail = step.detail();
        switch (step.action()) {
            case START -> cluster.register(cluster.registration(broker).setRack("r" + detail % 3));
            case HEARTBEAT -> cluster.heartbeat(cluster.beat(broker));
            case FENCE -> cluster.fence(broker);
            case SHUT_DOWN -> cluster.askToShutDown(broker);
            case BREAK_STREAM -> cluster.breakStream(Cluster.streamOf(broker));
            case WAIT -> cluster.pass(detail * 100L, broker, (broker + 1) % BROKERS);
            case FAIL_OVER -> cluster.failOver();
            case CHORE -> IntStream.rangeClosed(0, detail % 3).forEach(i -> cluster.chore());
            case CREATE -> cluster.create(Cluster.topic(topic, 1 + detail % 7, 1 + detail % 3));
            case DELETE -> cluster.delete(DeleteTopic.newBuilder().setName(topic));
            case CONFIGURE ->
                cluster.configure(
                        List.of(ConfigResources.topic(topic), ConfigResources.broker(broker), ConfigResources.CLUSTER)
                                .get(detail % 3),
                        detail % 4 == 0 ? "app.a" : "app.a=" + detail);
            case ALTER_ISR -> toggleIsrMember(cluster, cluster.tip.topic(topic), detail);
        }
    }

    private static void toggleIsrMember(Cluster cluster, Topic topic, int detail) {
        if (topic == null) {
            return;
        }
        int index = detail % topic.partitionCount();
        Partition partition = topic.partition(index);
        Integer member =
                partition.replicas().get(detail / 8 % partition.replicas().length());
        List<Integer> isr = new ArrayList<>(partition.isr().asList());
        if (!isr.remove(member)) {
            isr.add(member);
        }
        cluster.alterIsr(Math.max(0, partition.leader()), List.of(cluster.isrChange(topic.name(), index, isr)));
    }

    private static void checkInvariants(Cluster cluster) {
        for (Partition partition : cluster.partitions()) {
            List<Integer> isr = partition.isr().asList();
            assertThat(isr)
                    .isNotEmpty()
                    .doesNotHaveDuplicates()
                    .isSubsetOf(partition.replicas().asList());
            if (partition.leader() == Partition.NO_LEADER) {
                assertThat(isr).hasSize(1);
                assertThat(cluster.tip.broker(isr.get(0)))
                        .matches(waitedFor -> !waitedFor.active() || waitedFor.sweep() == Sweep.ELECTION);
            } else {
                assertThat(isr).contains(partition.leader());
                assertThat(isr).map(cluster.tip::broker).allMatch(member -> member.active() || member.beingEvicted());
            }
        }
        checkLoads(cluster.tip, cluster.partitions());
    }

    private static void checkLoads(MetadataImage image, List<Partition> partitions) {
        for (Broker broker : image.brokers()) {
            int id = broker.id();
            assertThat(partitions).filteredOn(p -> p.replicas().contains(id)).hasSize(image.replicaCount(id));
            assertThat(partitions).filteredOn(p -> p.leader() == id).hasSize(image.leaderCount(id));
        }
    }

    private static void checkProgression(MetadataImage before, MetadataImage after) {
        for (Broker old : before.brokers()) {
            Broker broker = after.broker(old.id());
            assertThat(broker.epoch()).isGreaterThanOrEqualTo(old.epoch());
            assertThat(old.stopped() && broker.epoch() == old.epoch() && !broker.stopped())
                    .as("revived")
                    .isFalse();
        }
        for (Topic old : before.topics()) {
            Topic topic = after.topic(old.id());
            for (int index = 0; topic != null && index < old.partitionCount(); index++) {
                checkProgression(old.partition(index), topic.partition(index), after);
            }
        }
    }

    private static void checkProgression(Partition old, Partition now, MetadataImage image) {
        assertThat(now.partitionEpoch()).isGreaterThanOrEqualTo(old.partitionEpoch() + (now.equals(old) ? 0 : 1));
        assertThat(now.leaderEpoch())
                .isGreaterThanOrEqualTo(old.leaderEpoch() + (now.leader() == old.leader() ? 0 : 1));
        if (now.leader() != old.leader()) {
            assertThat(now.isr().asList())
                    .as("an election takes in nobody who was out of sync")
                    .isSubsetOf(old.isr().asList());
        }
        if (now.leader() == Partition.NO_LEADER && old.leader() != Partition.NO_LEADER) {
            Broker kept = image.broker(now.isr().get(0));
            assertThat(old.isr().asList())
                    .as("nobody outlasted the member that was kept")
                    .map(image::broker)
                    .allMatch(member -> !kept.fenced() || (member.fenced() && member.fencedAt() <= kept.fencedAt()));
        }
    }
}
