package io.quorate.controller;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.TextFormat;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.AlterIsr;
import io.quorate.proto.api.AlterIsrResult;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.HeartbeatResult;
import io.quorate.proto.api.History;
import io.quorate.proto.api.IsrChange;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.UnregisterBroker;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A controller with a log, a clock and brokers around it, driven one step at a time. */
final class Cluster {
    static final long SESSION_MS = 9_000;
    static final long GRACE_MS = 500;
    static final History HISTORY = History.newBuilder()
            .setClusterId("test")
            .setFoundingId(Uuid.newBuilder().setLow(7))
            .build();

    private static final long TICK_MS = 100;
    private static final int MAX_CHORES = 1_000;

    final List<Batch> log = new ArrayList<>();
    MetadataImage tip = MetadataImage.EMPTY;

    private final ControllerSettings settings;
    private final Random random;
    private Controller controller;
    private long nowMs;
    private final List<Runnable> laterWork = new ArrayList<>();

    /** Runs before the next chore. */
    private final class LaterWork implements Background {
        @Override
        public <T> void run(Supplier<T> work, Consumer<T> done, Consumer<Failure> failed) {
            laterWork.add(() -> {
                try {
                    done.accept(work.get());
                } catch (Refusal refusal) {
                    failed.accept(refusal.failure());
                }
            });
        }
    }

    Cluster() {
        this(ControllerSettings.DEFAULT_MAX_BATCH_RECORDS, 1);
    }

    Cluster(int maxBatchRecords, long seed) {
        settings = new ControllerSettings(SESSION_MS, GRACE_MS, maxBatchRecords);
        random = new Random(seed);
        failOver();
        settle();
    }

    // The leader.

    void failOver() {
        controller = new Controller(settings, HISTORY, tip, random, new LaterWork(), nowMs);
    }

    Decision write(Write.Builder write) {
        Decision decision = dryRun(write);
        if (decision instanceof Decision.Append append) {
            append(append);
        }
        return decision;
    }

    Decision dryRun(Write.Builder write) {
        return controller.decide(tip, write.build(), nowMs);
    }

    /** Does one chore and returns its cause, or null if there was none. */
    Cause chore() {
        List.copyOf(laterWork).forEach(Runnable::run);
        laterWork.clear();
        Decision.Append chore = controller.nextChore(tip, nowMs);
        if (chore == null) {
            return null;
        }
        append(chore);
        return chore.cause();
    }

    List<Cause> settle() {
        List<Cause> causes = Stream.generate(this::chore)
                .takeWhile(Objects::nonNull)
                .limit(MAX_CHORES)
                .toList();
        assertThat(causes.size()).as("chores in a row, with no time passing").isLessThan(MAX_CHORES);
        return causes;
    }

    /** Logs records that no decision gives. */
    void append(MetadataRecord.Builder... records) {
        append(new Decision.Append(
                Cause.CAUSE_UNSPECIFIED,
                Stream.of(records).map(MetadataRecord.Builder::build).toList()));
    }

    void append(Decision.Append append) {
        Batch batch = Batch.newBuilder()
                .setBaseOffset(tip.offset() + 1)
                .setTimestampMs(nowMs)
                .setCause(append.cause())
                .addAllRecords(append.records())
                .build();
        assertThat(batch.getSerializedSize()).isLessThanOrEqualTo(Limits.MAX_BATCH_BYTES);
        log.add(batch);
        tip = tip.apply(batch, 1);
    }

    /** Lets time pass with these brokers heard from, but with no chore done. */
    void pass(long ms, int... aliveBrokers) {
        for (long left = ms; left > 0; left -= TICK_MS) {
            nowMs += Math.min(left, TICK_MS);
            IntStream.of(aliveBrokers).forEach(id -> hear(beat(id), streamOf(id)));
        }
    }

    Map<Integer, Long> reportedOffsets() {
        return controller.reportedOffsets(tip);
    }

    long slowestLiveOffset() {
        return controller.slowestLiveOffset(tip);
    }

    // Brokers.

    static long streamOf(int brokerId) {
        return brokerId + 1L;
    }

    /** A request from a process that has just started. */
    RegisterBroker.Builder registration(int id) {
        return RegisterBroker.newBuilder()
                .setBrokerId(id)
                .setHistory(HISTORY)
                .setIncarnationId(Uuids.toProto(Uuids.random(random)))
                .setHost("host-" + id)
                .setPort(9092);
    }

    /** One of Kafka's, of the release that has that {@code metadata.version}, with that many log directories. */
    RegisterBroker.Builder kafkaRegistration(int id, int metadataVersion, int directories) {
        RegisterBroker.Builder request = registration(id);
        request.addListenersBuilder()
                .setName("PLAINTEXT")
                .setHost(request.getHost())
                .setPort(request.getPort());
        for (KafkaFeature feature : KafkaFeature.values()) {
            request.addFeaturesBuilder()
                    .setName(feature.featureName())
                    .setMaxLevel(feature == KafkaFeature.METADATA ? metadataVersion : feature.highest());
        }
        IntStream.range(0, directories).forEach(disk -> request.addLogDirectories(directory(id, disk)));
        return request;
    }

    static Uuid directory(int brokerId, int disk) {
        return Uuid.newBuilder().setHigh(brokerId).setLow(disk).build();
    }

    Cluster startKafka(int id, int metadataVersion, int directories) {
        resultOf(register(kafkaRegistration(id, metadataVersion, directories)));
        bringBack(id);
        return this;
    }

    /** A write in protobuf's text format. */
    Decision write(String text) {
        try {
            return write(TextFormat.parse(text, Write.class).toBuilder());
        } catch (TextFormat.ParseException e) {
            throw new AssertionError(text, e);
        }
    }

    Decision register(RegisterBroker.Builder request) {
        return write(Write.newBuilder().setRegisterBroker(request));
    }

    /** Starts brokers with no rack. */
    Cluster start(int... ids) {
        IntStream.of(ids).forEach(id -> start(id, ""));
        return this;
    }

    void start(int id, String rack) {
        resultOf(register(registration(id).setRack(rack)));
        settle();
        assertThat(heartbeat(beat(id)).getFenced()).isFalse();
        settle();
    }

    long epochOf(int id) {
        return tip.broker(id) == null ? 0 : tip.broker(id).epoch();
    }

    /** A heartbeat from a broker that has seen the whole log. */
    Heartbeat.Builder beat(int id) {
        return Heartbeat.newBuilder()
                .setBrokerId(id)
                .setBrokerEpoch(epochOf(id))
                .setAppliedOffset(tip.offset());
    }

    void hear(Heartbeat.Builder heartbeat, long streamId) {
        controller.heard(tip, heartbeat.build(), streamId, nowMs);
    }

    Decision send(Heartbeat.Builder heartbeat) {
        hear(heartbeat, streamOf(heartbeat.getBrokerId()));
        return write(Write.newBuilder().setHeartbeat(heartbeat));
    }

    HeartbeatResult heartbeat(Heartbeat.Builder heartbeat) {
        return resultOf(send(heartbeat)).getHeartbeat();
    }

    HeartbeatResult askToShutDown(int id) {
        return heartbeat(beat(id).setWantsShutdown(true));
    }

    /** Logs that the broker is fenced, and leaves its sweep to do. */
    void fence(int id) {
        heartbeat(beat(id).setWantsFence(true));
    }

    /** Fences these brokers in turn, each with its sweep. */
    void evict(int... ids) {
        for (int id : ids) {
            fence(id);
            settle();
        }
    }

    /** Has these fenced brokers return in turn, as the same processes. */
    void bringBack(int... ids) {
        for (int id : ids) {
            assertThat(heartbeat(beat(id)).getFenced()).isFalse();
            settle();
        }
    }

    /** Ends a fenced broker's process and registers the next, which is left fenced. */
    void restart(int id, boolean cleanly) {
        askToShutDown(id);
        RegisterBroker.Builder request = registration(id);
        resultOf(register(cleanly ? request.setPreviousEpoch(tip.broker(id).epoch()) : request));
    }

    static Write.Builder unregistration(int id) {
        return Write.newBuilder()
                .setUnregisterBroker(
                        UnregisterBroker.newBuilder().setBrokerId(id).setForce(true));
    }

    void breakStream(long streamId) {
        controller.streamBroke(streamId, nowMs);
    }

    List<Integer> fencedBrokers() {
        return tip.brokers().stream().filter(Broker::fenced).map(Broker::id).toList();
    }

    // Topics and configs.

    static CreateTopic.Builder topic(String name, int partitions, int factor) {
        return CreateTopic.newBuilder().setName(name).setPartitions(partitions).setReplicationFactor(factor);
    }

    Decision create(CreateTopic.Builder request) {
        return write(Write.newBuilder().setCreateTopic(request));
    }

    Topic create(String name, int partitions, int factor) {
        resultOf(create(topic(name, partitions, factor)));
        return tip.topic(name);
    }

    /** Creates a topic whose partitions all have these replicas. */
    void assign(String name, int partitions, Integer... brokers) {
        resultOf(create(CreateTopic.newBuilder()
                .setName(name)
                .addAllAssignments(Collections.nCopies(partitions, replicas(brokers)))));
    }

    Decision delete(DeleteTopic.Builder request) {
        return write(Write.newBuilder().setDeleteTopic(request));
    }

    Partition first(String topic) {
        return tip.topic(topic).partition(0);
    }

    /** A topic's first partition, as in {@code leader 1 isr [1] eligible [2] recovering}, less what is empty. */
    String describe(String topic) {
        Partition partition = first(topic);
        return (partition.leader() == Partition.NO_LEADER ? "offline" : "leader " + partition.leader())
                + listed("isr", partition.isr())
                + listed("eligible", partition.eligible())
                + listed("adding", partition.adding())
                + listed("removing", partition.removing())
                + (partition.recovering() ? " recovering" : "");
    }

    private static String listed(String label, ImmutableIntArray ids) {
        return ids.isEmpty() ? "" : " " + label + " " + ids;
    }

    static Replicas replicas(Integer... brokers) {
        return Replicas.newBuilder().addAllBrokers(List.of(brokers)).build();
    }

    Decision addPartitions(String topic, int total, Replicas... assignments) {
        return write(Write.newBuilder()
                .setAddPartitions(AddPartitions.newBuilder()
                        .setTopic(topic)
                        .setTotal(total)
                        .addAllAssignments(List.of(assignments))));
    }

    Decision reassign(ReassignPartition.Builder request) {
        return write(Write.newBuilder().setReassignPartition(request));
    }

    Decision elect(ElectLeaders.Builder request) {
        return write(Write.newBuilder().setElectLeaders(request));
    }

    /** Has the leader of a topic's first partition ask for this ISR. Returns the reasons that it got. */
    List<Reason> setIsr(String topic, Integer... isr) {
        return reasonsOf(alterIsr(first(topic).leader(), List.of(isrChange(topic, 0, List.of(isr)))));
    }

    static List<Reason> reasonsOf(Decision alterIsr) {
        return resultOf(alterIsr).getAlterIsr().getRefusedList().stream()
                .map(AlterIsrResult.Refused::getReason)
                .toList();
    }

    /** Has each leader take all its partition's active replicas into the ISR. */
    void catchUp() {
        for (Topic topic : tip.topics()) {
            for (int index = 0; index < topic.partitionCount(); index++) {
                Partition partition = topic.partition(index);
                List<Integer> isr = partition.replicas().stream()
                        .filter(id -> tip.broker(id).active())
                        .boxed()
                        .toList();
                if (partition.leader() != Partition.NO_LEADER
                        && isr.size() > partition.isr().length()) {
                    alterIsr(partition.leader(), List.of(isrChange(topic.name(), index, isr)));
                }
            }
        }
    }

    List<Partition> partitions() {
        return Streams.stream(tip.topics())
                .flatMap(topic -> IntStream.range(0, topic.partitionCount()).mapToObj(topic::partition))
                .toList();
    }

    /** A change to the partition as it now stands, naming its members' present epochs. */
    IsrChange.Builder isrChange(String topic, int index, List<Integer> isr) {
        Partition partition = tip.topic(topic).partition(index);
        return IsrChange.newBuilder()
                .setTopicId(Uuids.toProto(tip.topic(topic).id()))
                .setPartition(index)
                .setLeaderEpoch(partition.leaderEpoch())
                .setPartitionEpoch(partition.partitionEpoch())
                .addAllIsr(isr)
                .addAllBrokerEpochs(isr.stream().map(this::epochOf).toList());
    }

    Decision alterIsr(int senderId, List<IsrChange.Builder> changes) {
        AlterIsr.Builder request = AlterIsr.newBuilder().setBrokerId(senderId).setBrokerEpoch(epochOf(senderId));
        changes.forEach(request::addChanges);
        return write(Write.newBuilder().setAlterIsr(request));
    }

    Decision configure(ConfigResource resource, String... edits) {
        return configure(edits(resource, edits));
    }

    Decision configure(AlterConfigs.Builder request) {
        return write(Write.newBuilder().setAlterConfigs(request));
    }

    /** Each edit is {@code KEY=VALUE} to set, or {@code KEY} to unset. */
    static AlterConfigs.Builder edits(ConfigResource resource, String... edits) {
        AlterConfigs.Builder request = AlterConfigs.newBuilder().setResource(resource);
        for (String text : edits) {
            List<String> sides = Splitter.on('=').limit(2).splitToList(text);
            ConfigEdit.Builder edit = request.addEditsBuilder().setKey(sides.get(0));
            sides.stream().skip(1).forEach(edit::setValue);
        }
        return request;
    }

    // Outcomes.

    static WriteResult resultOf(Decision decision) {
        if (decision instanceof Decision.Refuse refuse) {
            throw new AssertionError("refused: " + refuse.failure());
        }
        return decision instanceof Decision.Append append ? append.result() : ((Decision.Unchanged) decision).result();
    }

    /** Returns the message, having checked that it is one short line of plain text. */
    static String assertRefused(Decision decision, Reason reason) {
        assertThat(decision).isInstanceOf(Decision.Refuse.class);
        Failure failure = ((Decision.Refuse) decision).failure();
        assertThat(failure.getReason()).as(failure.getMessage()).isEqualTo(reason);
        assertThat(failure.getMessage()).matches("[ -~]{20,700}\\.");
        return failure.getMessage();
    }
}
