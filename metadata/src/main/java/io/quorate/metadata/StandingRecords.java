package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.common.base.VerifyException;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.QuotaEntityPart;
import io.quorate.proto.log.KafkaVotersRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.MetadataRecord.RecordCase;
import io.quorate.proto.log.MoveRecord;
import io.quorate.proto.log.PlanProgressRecord;
import io.quorate.proto.log.PlanRecord;
import io.quorate.proto.log.ProducerIdsRecord;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * What the image keeps as the records that last set it, which is also what a snapshot needs: the plan of moves, and what only
 * Kafka's brokers act on (producer ids, quotas, credentials, the controllers' addresses, and configs of groups and client metrics).
 */
public final class StandingRecords {
    private record Key(RecordCase kind, String owner, String name) {}

    static final StandingRecords EMPTY = new StandingRecords(
            PersistentMap.sorted(Comparator.comparingInt((Key key) -> key.kind().getNumber())
                    .thenComparing(Key::owner)
                    .thenComparing(Key::name)));

    private static final Key PRODUCER_IDS = new Key(RecordCase.PRODUCER_IDS, "", "");
    private static final Key VOTERS = new Key(RecordCase.KAFKA_VOTERS, "", "");
    private static final Key PLAN = new Key(RecordCase.PLAN, "", "");
    private static final Key PLAN_PROGRESS = new Key(RecordCase.PLAN_PROGRESS, "", "");

    private final PersistentMap<Key, MetadataRecord> records;

    private StandingRecords(PersistentMap<Key, MetadataRecord> records) {
        this.records = records;
    }

    /** In an order that depends on nothing but the records. */
    public Collection<MetadataRecord> all() {
        return records.values();
    }

    public ProducerIdsRecord producerIds() {
        return get(PRODUCER_IDS).getProducerIds();
    }

    /** With no voters until a leader listens for Kafka's brokers. */
    public KafkaVotersRecord kafkaVoters() {
        return get(VOTERS).getKafkaVoters();
    }

    /** The running plan, or else the last. */
    public PlanRecord plan() {
        return get(PLAN).getPlan();
    }

    public PlanProgressRecord planProgress() {
        return get(PLAN_PROGRESS).getPlanProgress();
    }

    public boolean isPlanUnderWay() {
        PlanStatus.State state = planProgress().getState();
        return state == PlanStatus.State.RUNNING || state == PlanStatus.State.CANCELLING;
    }

    public boolean hasMove(UUID topicId, int partition) {
        return records.containsKey(moveKey(topicId, partition));
    }

    /** The plan's moves in flight. */
    public List<MoveRecord> moves() {
        return StreamSupport.stream(
                        records.from(new Key(RecordCase.MOVE, "", "")).spliterator(), false)
                .map(Map.Entry::getValue)
                .takeWhile(MetadataRecord::hasMove)
                .map(MetadataRecord::getMove)
                .toList();
    }

    /** Whether the record would leave everything as it is. */
    public boolean agreeWith(MetadataRecord record) {
        return Objects.equals(records.get(keyOf(record)), sets(record) ? record : null);
    }

    /** Those of a group or of client metrics, ordered by key. */
    public Map<String, String> configs(ConfigResource resource) {
        String owner = ownerOf(resource);
        Map<String, String> configs = new LinkedHashMap<>();
        for (Map.Entry<Key, MetadataRecord> entry : records.from(new Key(RecordCase.CONFIG, owner, ""))) {
            if (entry.getKey().kind() != RecordCase.CONFIG
                    || !entry.getKey().owner().equals(owner)) {
                break;
            }
            configs.put(entry.getKey().name(), entry.getValue().getConfig().getValue());
        }
        return configs;
    }

    public static boolean holdConfigsOf(ConfigResource resource) {
        return resource.getType() == ConfigResource.Type.GROUP
                || resource.getType() == ConfigResource.Type.CLIENT_METRICS;
    }

    StandingRecords after(MetadataRecord record) {
        verify(
                !record.hasProducerIds()
                        || record.getProducerIds().getNextProducerId()
                                > producerIds().getNextProducerId(),
                "producer ids would be given out again");
        return new StandingRecords(records.withOrWithout(keyOf(record), sets(record) ? record : null));
    }

    private MetadataRecord get(Key key) {
        return records.getOrDefault(key, MetadataRecord.getDefaultInstance());
    }

    private static boolean sets(MetadataRecord record) {
        return switch (record.getRecordCase()) {
            case QUOTA -> record.getQuota().hasValue();
            case CREDENTIAL -> record.getCredential().hasKeys();
            case CONFIG -> record.getConfig().hasValue();
            case MOVE -> record.getMove().getToCount() > 0;
            default -> true;
        };
    }

    private static Key keyOf(MetadataRecord record) {
        RecordCase kind = record.getRecordCase();
        return switch (kind) {
            case PRODUCER_IDS -> PRODUCER_IDS;
            case KAFKA_VOTERS -> VOTERS;
            case PLAN -> PLAN;
            case PLAN_PROGRESS -> PLAN_PROGRESS;
            case MOVE ->
                moveKey(
                        Uuids.fromProto(record.getMove().getTopicId()),
                        record.getMove().getPartition());
            case QUOTA ->
                new Key(
                        kind,
                        ownerOf(record.getQuota().getEntityList()),
                        record.getQuota().getKey());
            case CREDENTIAL ->
                new Key(
                        kind,
                        record.getCredential().getUser(),
                        Integer.toString(record.getCredential().getMechanism()));
            case CONFIG ->
                new Key(
                        kind,
                        ownerOf(record.getConfig().getResource()),
                        record.getConfig().getKey());
            default -> throw new VerifyException(kind + " is no standing record");
        };
    }

    private static Key moveKey(UUID topicId, int partition) {
        return new Key(RecordCase.MOVE, Uuids.toText(topicId), Integer.toString(partition));
    }

    private static String ownerOf(ConfigResource resource) {
        return resource.getTypeValue() + ":" + resource.getName();
    }

    /** A name is never empty, and its length keeps it from passing for two parts. */
    private static String ownerOf(List<QuotaEntityPart> entity) {
        return entity.stream()
                .map(part -> part.getType() + ":" + part.getName().length() + ":" + part.getName())
                .collect(Collectors.joining());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof StandingRecords that && records.equals(that.records);
    }

    @Override
    public int hashCode() {
        return records.size();
    }
}
