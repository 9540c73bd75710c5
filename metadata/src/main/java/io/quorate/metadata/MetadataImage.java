package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.log.Batch;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * All of a cluster's metadata as of one offset. It never changes: {@link #apply} gives a new image, which shares
 * whatever the batch left alone. Looking up a topic, partition, broker or config takes no lock and allocates nothing.
 */
public final class MetadataImage {
    /** The image before the first record. */
    public static final MetadataImage EMPTY = new MetadataImage(new ImageEditor());

    private final long offset;
    private final long term;
    private final long timestampMs;
    final PersistentMap<String, Integer> features;
    final BrokerTable brokers;
    final TopicTable topics;
    final PersistentMap<String, String> clusterConfigs;
    final PersistentMap<Integer, PersistentMap<String, String>> brokerConfigs;
    private final Acls acls;
    private final StandingRecords standing;
    private final long configSweepAt;

    // These two follow from the rest, or only save memory, so they take no part in equality.
    final BrokerLoads loads;
    final SharedValues shared;

    MetadataImage(ImageEditor editor) {
        offset = editor.offset;
        term = editor.term;
        timestampMs = editor.timestampMs;
        features = editor.features;
        brokers = editor.brokers;
        topics = editor.topics;
        clusterConfigs = editor.clusterConfigs;
        brokerConfigs = editor.brokerConfigs;
        acls = editor.acls;
        standing = editor.standing;
        configSweepAt = editor.configSweepAt;
        loads = editor.loads;
        shared = editor.shared;
    }

    /**
     * The image after the log's next batch, at a cost that follows the batch's size.
     *
     * @throws com.google.common.base.VerifyException if the batch does not follow this image, or holds a record that does not fit it
     */
    public MetadataImage apply(Batch batch, long term) {
        verify(
                batch.getBaseOffset() == offset + 1,
                "a batch at %s cannot follow offset %s",
                batch.getBaseOffset(),
                offset);
        verify(batch.getRecordsCount() > 0, "the batch at %s has no record", batch.getBaseOffset());
        ImageEditor editor = new ImageEditor(this, offset + batch.getRecordsCount(), term, batch.getTimestampMs());
        for (int i = 0; i < batch.getRecordsCount(); i++) {
            editor.replay(batch.getRecords(i));
        }
        return editor.finish();
    }

    /** The offset of the last record, or -1. */
    public long offset() {
        return offset;
    }

    /** The Raft term of the last batch. */
    public long term() {
        return term;
    }

    /** The timestamp of the last batch. */
    public long timestampMs() {
        return timestampMs;
    }

    /** The level of each feature that is on, ordered by name. */
    public Map<String, Integer> features() {
        return features;
    }

    public @Nullable Broker broker(int id) {
        return brokers.get(id);
    }

    /** Ordered by id. Later images return the very same list until a broker changes. */
    public ImmutableList<Broker> brokers() {
        return brokers.inIdOrder();
    }

    public long brokerCount(BrokerInfo.State state) {
        return brokers().stream()
                .filter(broker -> Infos.of(broker).getState() == state)
                .count();
    }

    /** Whether that broker is registered and {@linkplain Broker#active active}. */
    public boolean isActive(int brokerId) {
        Broker broker = broker(brokerId);
        return broker != null && broker.active();
    }

    /** How many replicas the broker holds. */
    public int replicaCount(int brokerId) {
        return loads.replicaCount(brokerId);
    }

    /** How many in-sync replica sets the broker is in. */
    public int inSyncCount(int brokerId) {
        return loads.inSyncCount(brokerId);
    }

    /** How many partitions the broker leads. */
    public int leaderCount(int brokerId) {
        return loads.leaderCount(brokerId);
    }

    public @Nullable Topic topic(String name) {
        return topics.named(name);
    }

    public @Nullable Topic topic(UUID id) {
        return topics.get(id);
    }

    /** The topic that has this name once every dot in both is read as an underscore, as Kafka's metrics read them. */
    public @Nullable Topic topicCollidingWith(String name) {
        return topics.collidingWith(name);
    }

    /** Ordered by name. */
    public Iterable<Topic> topics() {
        return topics.inNameOrder();
    }

    /** Those whose names are not below this one, ordered by name. */
    public Iterable<Topic> topicsFrom(String name) {
        return topics.from(name);
    }

    public int topicCount() {
        return topics.byId().size();
    }

    /** Of all topics together. */
    public int partitionCount() {
        return topics.partitionCount();
    }

    /** How many partitions have no leader. Like the other counts, it is kept up to date and costs nothing to read. */
    public int offlineCount() {
        return loads.offlineCount();
    }

    /** How many partitions are {@linkplain Partition#underReplicated under-replicated}. */
    public int underReplicatedCount() {
        return loads.underReplicatedCount();
    }

    /** How many partitions are being reassigned. */
    public int movingCount() {
        return loads.movingCount();
    }

    /** Ordered by key. */
    public Map<String, String> clusterConfigs() {
        return clusterConfigs;
    }

    /** Those set on the broker itself, ordered by key. */
    public Map<String, String> brokerConfigs(int brokerId) {
        Map<String, String> configs = brokerConfigs.get(brokerId);
        return configs == null ? ImmutableMap.of() : configs;
    }

    /** The ids that have configs of their own, registered or not, in order. */
    public Set<Integer> configuredBrokers() {
        return brokerConfigs.keySet();
    }

    public Acls acls() {
        return acls;
    }

    public StandingRecords standing() {
        return standing;
    }

    /** While partitions are being brought into line with the cluster's configs, the offset of the change. Else -1. */
    public long configSweepAt() {
        return configSweepAt;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MetadataImage that
                && offset == that.offset
                && term == that.term
                && timestampMs == that.timestampMs
                && features.equals(that.features)
                && brokers.equals(that.brokers)
                && clusterConfigs.equals(that.clusterConfigs)
                && brokerConfigs.equals(that.brokerConfigs)
                && acls.equals(that.acls)
                && standing.equals(that.standing)
                && configSweepAt == that.configSweepAt
                && topics.byId().equals(that.topics.byId());
    }

    @Override
    public int hashCode() {
        return Objects.hash(offset, term, timestampMs);
    }

    @Override
    public String toString() {
        return "MetadataImage[offset " + offset + ", term " + term + ", "
                + brokers().size() + " brokers, " + topicCount() + " topics]";
    }
}
