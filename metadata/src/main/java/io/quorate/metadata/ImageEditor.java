package io.quorate.metadata;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.base.VerifyException;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.AclRecord;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.FeatureLevelRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.PartitionRecord;
import io.quorate.proto.log.RegisterBrokerRecord;
import io.quorate.proto.log.UnregisterBrokerRecord;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes one image from another, by replaying records or by loading a snapshot. A record that does not fit the image
 * means that the log is broken, so it fails the replay and is never skipped.
 */
final class ImageEditor {
    static final PersistentMap<String, String> NO_CONFIGS = PersistentMap.sorted();

    final long offset;
    final long term;
    final long timestampMs;
    final SharedValues shared;
    PersistentMap<String, Integer> features;
    BrokerTable brokers;
    TopicTable topics;
    PersistentMap<String, String> clusterConfigs;
    PersistentMap<Integer, PersistentMap<String, String>> brokerConfigs;
    Acls acls;
    StandingRecords standing;
    long configSweepAt;
    BrokerLoads loads;

    private boolean loadsCopied;

    /** Records of one topic come in runs, and a whole run costs one update of {@link #topics}. */
    private @Nullable OpenTopic open;

    private static final class OpenTopic {
        final Topic topic;
        final Uuid id;
        final boolean isNew;
        final PartitionArray.Editor partitions;
        long changedAt;

        OpenTopic(Topic topic, Uuid id, boolean isNew) {
            this.isNew = isNew;
            this.topic = topic;
            this.id = id;
            partitions = new PartitionArray.Editor(topic.partitions());
            changedAt = topic.changedAt();
        }
    }

    /** Holds nothing, at no offset. */
    ImageEditor() {
        offset = -1;
        term = 0;
        timestampMs = 0;
        shared = new SharedValues();
        features = PersistentMap.sorted();
        brokers = BrokerTable.EMPTY;
        topics = TopicTable.EMPTY;
        clusterConfigs = NO_CONFIGS;
        brokerConfigs = PersistentMap.sorted();
        acls = Acls.EMPTY;
        standing = StandingRecords.EMPTY;
        configSweepAt = -1;
        loads = new BrokerLoads();
    }

    /** Holds what the base does, at the position that the new image is to have. */
    ImageEditor(MetadataImage base, long offset, long term, long timestampMs) {
        this.offset = offset;
        this.term = term;
        this.timestampMs = timestampMs;
        // The empty image belongs to every cluster in the process.
        shared = base.offset() < 0 ? new SharedValues() : base.shared;
        features = base.features;
        brokers = base.brokers;
        topics = base.topics;
        clusterConfigs = base.clusterConfigs;
        brokerConfigs = base.brokerConfigs;
        acls = base.acls();
        standing = base.standing();
        configSweepAt = base.configSweepAt();
        loads = base.loads;
    }

    void replay(MetadataRecord record) {
        switch (record.getRecordCase()) {
            case NO_OP, MARKER -> {}
            case FEATURE_LEVEL -> setFeature(record.getFeatureLevel());
            case REGISTER_BROKER -> registerBroker(record.getRegisterBroker());
            case BROKER_CHANGE -> changeBroker(record.getBrokerChange());
            case UNREGISTER_BROKER -> unregisterBroker(record.getUnregisterBroker());
            case TOPIC ->
                addTopic(record.getTopic().getName(), record.getTopic().getTopicId(), offset);
            case PARTITION -> addPartition(record.getPartition());
            case PARTITION_CHANGE -> changePartition(record.getPartitionChange());
            case REMOVE_TOPIC -> removeTopic(record.getRemoveTopic().getTopicId());
            case CONFIG -> setConfig(record);
            case PRODUCER_IDS, QUOTA, CREDENTIAL, KAFKA_VOTERS, PLAN, PLAN_PROGRESS, MOVE ->
                standing = standing.after(record);
            case PROTECTION ->
                protect(
                        record.getProtection().getTopicId(),
                        record.getProtection().getProtected());
            case CONFIG_SWEEP -> configSweepAt = record.getConfigSweep().getUnderWay() ? offset : -1;
            case ACL -> addAcl(record.getAcl());
            case REMOVE_ACL ->
                acls = acls.minus(Uuids.fromProto(record.getRemoveAcl().getId()));
            case RECORD_NOT_SET ->
                throw new VerifyException(
                        "the batch that ends at " + offset + " has a record that needs a newer Quorate");
        }
    }

    MetadataImage finish() {
        closeTopic();
        return new MetadataImage(this);
    }

    void setFeature(FeatureLevelRecord record) {
        FormatLevel.checkReadable(record);
        features = features.withOrWithout(record.getName(), record.getLevel() == 0 ? null : record.getLevel());
    }

    void putBroker(Broker broker) {
        brokers = brokers.with(broker);
    }

    private void registerBroker(RegisterBrokerRecord record) {
        putBroker(Broker.registered(record, brokers.get(record.getBrokerId()), offset));
    }

    private void changeBroker(BrokerChangeRecord change) {
        putBroker(broker(change.getBrokerId(), change.getBrokerEpoch()).after(change, offset));
    }

    private void unregisterBroker(UnregisterBrokerRecord record) {
        brokers = brokers.without(
                broker(record.getBrokerId(), record.getBrokerEpoch()).id());
    }

    private Broker broker(int id, long epoch) {
        Broker broker = verifyNotNull(brokers.get(id), "no broker %s", id);
        verify(broker.epoch() == epoch, "a record for epoch %s of %s", epoch, broker);
        return broker;
    }

    void addAcl(AclRecord record) {
        acls = acls.plus(Uuids.fromProto(record.getId()), record.getAcl());
    }

    void addTopic(String name, Uuid id, long changedAt) {
        closeTopic();
        open = new OpenTopic(
                new Topic(name, Uuids.fromProto(id), changedAt, false, NO_CONFIGS, PartitionArray.EMPTY), id, true);
    }

    void protect(Uuid id, boolean on) {
        closeTopic();
        Topic topic = topic(id);
        topics = topics.replacing(topic, topic.withProtection(on));
    }

    private void removeTopic(Uuid id) {
        closeTopic();
        Topic topic = topic(id);
        for (int index = 0; index < topic.partitionCount(); index++) {
            ownLoads().remove(topic.partition(index));
        }
        topics = topics.minus(topic);
    }

    private void addPartition(PartitionRecord record) {
        int next = open(record.getTopicId()).partitions.size();
        verify(record.getPartition() == next, "partition %s is added where %s is next", record.getPartition(), next);
        addPartition(record.getTopicId(), Partition.of(record, shared), offset);
    }

    void addPartition(Uuid topicId, Partition partition, long changedAt) {
        OpenTopic topic = open(topicId);
        topic.partitions.add(shared.partition(partition));
        topic.changedAt = changedAt;
        ownLoads().add(partition);
    }

    private void changePartition(PartitionChangeRecord change) {
        OpenTopic topic = open(change.getTopicId());
        Partition before = topic.partitions.get(change.getPartition());
        Partition after = shared.partition(before.after(change, shared));
        topic.partitions.set(change.getPartition(), after);
        ownLoads().remove(before);
        ownLoads().add(after);
    }

    private void setConfig(MetadataRecord record) {
        ConfigRecord config = record.getConfig();
        if (StandingRecords.holdConfigsOf(config.getResource())) {
            standing = standing.after(record);
        } else {
            setConfig(config.getResource(), config.getKey(), config.hasValue() ? config.getValue() : null);
        }
    }

    void setConfig(ConfigResource resource, String key, @Nullable String value) {
        switch (resource.getType()) {
            case CLUSTER -> clusterConfigs = clusterConfigs.withOrWithout(key, value);
            case BROKER -> setBrokerConfig(Integer.parseInt(resource.getName()), key, value);
            case TOPIC -> setTopicConfig(resource.getName(), key, value, offset);
            case GROUP, CLIENT_METRICS, TYPE_UNSPECIFIED, UNRECOGNIZED ->
                throw new VerifyException(
                        "configs of resource type " + resource.getTypeValue() + " need a newer Quorate");
        }
    }

    private void setBrokerConfig(int brokerId, String key, @Nullable String value) {
        PersistentMap<String, String> configs =
                brokerConfigs.getOrDefault(brokerId, NO_CONFIGS).withOrWithout(key, value);
        brokerConfigs = brokerConfigs.withOrWithout(brokerId, configs.isEmpty() ? null : configs);
    }

    void setTopicConfig(String name, String key, @Nullable String value, long changedAt) {
        closeTopic();
        Topic topic = verifyNotNull(topics.named(name), "no topic named %s", name);
        topics = topics.replacing(topic, topic.withConfig(key, value, changedAt));
    }

    private Topic topic(Uuid id) {
        UUID uuid = Uuids.fromProto(id);
        return verifyNotNull(topics.get(uuid), "no topic with id %s", uuid);
    }

    private OpenTopic open(Uuid topicId) {
        if (open == null || !open.id.equals(topicId)) {
            closeTopic();
            open = new OpenTopic(topic(topicId), topicId, false);
        }
        return open;
    }

    private void closeTopic() {
        if (open != null) {
            Topic closed = open.topic.withPartitions(open.partitions.finish(), open.changedAt);
            topics = open.isNew ? topics.plus(closed) : topics.replacing(open.topic, closed);
            open = null;
        }
    }

    private BrokerLoads ownLoads() {
        if (!loadsCopied) {
            loads = loads.copy();
            loadsCopied = true;
        }
        return loads;
    }
}
