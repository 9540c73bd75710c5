package io.quorate.metadata;

import com.google.common.collect.Iterators;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The log as watchers see it: typed changes that carry the new value, each of at most 1 MiB. Folding a batch's changes
 * over those of the image before it gives those of the image after it.
 */
public final class Changes {
    private record PartitionKey(UUID topicId, int index) {}

    private record ConfigKey(ConfigResource resource, String key) {}

    private final MetadataImage before;
    private final MetadataImage after;
    private final List<Change> changes = new ArrayList<>();

    // What has been told already. Each change carries its value from the batch's end, so once is enough.
    private final Set<Integer> brokers = new HashSet<>();
    private final Set<UUID> grownTopics = new HashSet<>();
    private final Set<PartitionKey> partitions = new HashSet<>();
    private final Set<ConfigKey> configs = new HashSet<>();

    private Changes(MetadataImage before, MetadataImage after) {
        this.before = before;
        this.after = after;
    }

    /** What one batch changed, in log order. A record that changes nothing that reads show gives no change. */
    public static List<Change> of(MetadataImage before, Batch batch, MetadataImage after) {
        Changes all = new Changes(before, after);
        batch.getRecordsList().forEach(all::read);
        return Collections.unmodifiableList(all.changes);
    }

    /** The changes that would create the image, built as they are asked for: brokers, configs, topics, then ACLs. */
    public static Iterator<Change> ofImage(MetadataImage image) {
        Iterator<Change.Builder> changes = Iterators.concat(List.of(
                        Iterators.transform(
                                image.brokers().iterator(), broker -> ofBroker(Change.Type.BROKER_REGISTERED, broker)),
                        ofConfigs(ConfigResources.CLUSTER, image.clusterConfigs()),
                        eachOf(
                                image.brokerConfigs.keySet(),
                                id -> ofConfigs(ConfigResources.broker(id), image.brokerConfigs(id))),
                        eachOf(image.topics(), TopicChanges::created),
                        Iterators.transform(
                                image.acls().ids().keySet().iterator(), acl -> ofAcl(Change.Type.ACL_ADDED, acl)))
                .iterator());
        return Iterators.transform(
                changes, change -> change.setOffset(image.offset()).build());
    }

    private static <T> Iterator<Change.Builder> eachOf(
            Iterable<T> things, Function<T, Iterator<Change.Builder>> changesOf) {
        return Iterators.concat(Iterators.transform(things.iterator(), changesOf::apply));
    }

    private static Iterator<Change.Builder> ofConfigs(ConfigResource resource, Map<String, String> configs) {
        return Iterators.transform(
                configs.entrySet().iterator(),
                config -> Infos.configChange(resource, config.getKey(), config.getValue()));
    }

    private static Change.Builder ofBroker(Change.Type type, Broker broker) {
        return Change.newBuilder().setType(type).setBroker(Infos.of(broker));
    }

    private static Change.Builder ofAcl(Change.Type type, Acl acl) {
        return Change.newBuilder().setType(type).setAcl(acl);
    }

    private void read(MetadataRecord record) {
        switch (record.getRecordCase()) {
            case REGISTER_BROKER -> brokerChanged(record.getRegisterBroker().getBrokerId(), true);
            case BROKER_CHANGE -> brokerChanged(record.getBrokerChange().getBrokerId(), false);
            case UNREGISTER_BROKER ->
                brokerUnregistered(record.getUnregisterBroker().getBrokerId());
            case TOPIC -> topicGrew(Uuids.fromProto(record.getTopic().getTopicId()));
            case PARTITION -> topicGrew(Uuids.fromProto(record.getPartition().getTopicId()));
            case PARTITION_CHANGE -> partitionChanged(record.getPartitionChange());
            case REMOVE_TOPIC ->
                topicRemoved(Uuids.fromProto(record.getRemoveTopic().getTopicId()));
            case CONFIG ->
                configChanged(
                        record.getConfig().getResource(), record.getConfig().getKey());
            case ACL -> aclChanged(Change.Type.ACL_ADDED, after, record.getAcl().getId());
            case REMOVE_ACL ->
                aclChanged(
                        Change.Type.ACL_REMOVED, before, record.getRemoveAcl().getId());
            case PROTECTION -> protectionChanged(record.getProtection().getTopicId());
            case PRODUCER_IDS,
                    PLAN,
                    PLAN_PROGRESS,
                    MOVE,
                    QUOTA,
                    CREDENTIAL,
                    KAFKA_VOTERS,
                    NO_OP,
                    MARKER,
                    FEATURE_LEVEL,
                    CONFIG_SWEEP,
                    RECORD_NOT_SET -> {}
        }
    }

    private void add(Change.Builder change) {
        changes.add(change.setOffset(after.offset()).build());
    }

    private void brokerChanged(int id, boolean registered) {
        Broker old = before.broker(id);
        Broker broker = after.broker(id);
        if (broker != null && (old == null || !Infos.of(old).equals(Infos.of(broker))) && brokers.add(id)) {
            add(ofBroker(registered ? Change.Type.BROKER_REGISTERED : entryInto(old, broker), broker));
        }
    }

    private static Change.Type entryInto(@Nullable Broker old, Broker broker) {
        if (old != null && old.cordoned() != broker.cordoned()) {
            return broker.cordoned() ? Change.Type.BROKER_CORDONED : Change.Type.BROKER_UNCORDONED;
        }
        if (broker.active()) {
            return Change.Type.BROKER_UNFENCED;
        }
        return broker.fenced() ? Change.Type.BROKER_FENCED : Change.Type.BROKER_SHUTTING_DOWN;
    }

    private void brokerUnregistered(int id) {
        Broker old = before.broker(id);
        if (old != null && after.broker(id) == null && brokers.add(id)) {
            add(ofBroker(Change.Type.BROKER_UNREGISTERED, old));
        }
    }

    private void topicGrew(UUID id) {
        Topic topic = grownTopics.add(id) ? after.topic(id) : null;
        if (topic != null) {
            Topic old = before.topic(id);
            (old == null ? TopicChanges.created(topic) : TopicChanges.grown(topic, old.partitionCount()))
                    .forEachRemaining(this::add);
        }
    }

    private void protectionChanged(Uuid id) {
        Topic topic = after.topic(Uuids.fromProto(id));
        if (topic != null && before.topic(topic.id()) != null) {
            add(Change.newBuilder()
                    .setType(topic.isProtected() ? Change.Type.TOPIC_PROTECTED : Change.Type.TOPIC_UNPROTECTED)
                    .setTopic(topic.name())
                    .setTopicInfo(Infos.headingOf(topic)));
        }
    }

    private void topicRemoved(UUID id) {
        Topic old = before.topic(id);
        if (old != null) {
            add(Change.newBuilder()
                    .setType(Change.Type.TOPIC_DELETED)
                    .setTopic(old.name())
                    .setTopicInfo(TopicInfo.newBuilder().setId(Uuids.toText(id))));
        }
    }

    private void partitionChanged(PartitionChangeRecord record) {
        UUID id = Uuids.fromProto(record.getTopicId());
        int index = record.getPartition();
        Topic old = before.topic(id);
        Topic topic = after.topic(id);
        if (old == null
                || topic == null
                || index >= old.partitionCount()
                || !partitions.add(new PartitionKey(id, index))) {
            return;
        }
        PartitionInfo info = Infos.of(index, topic.partition(index));
        if (!info.equals(Infos.of(index, old.partition(index)))) {
            add(Change.newBuilder()
                    .setType(Change.Type.PARTITION_CHANGED)
                    .setTopic(topic.name())
                    .setPartition(info));
        }
    }

    private void configChanged(ConfigResource resource, String key) {
        Map<String, String> values = switch (resource.getType()) {
            case TOPIC -> configsOfLastingTopic(resource.getName());
            case BROKER -> after.brokerConfigs(Integer.parseInt(resource.getName()));
            case CLUSTER -> after.clusterConfigs();
            // Standing records are for Kafka's brokers, and watches leave them out.
            default -> null;
        };
        if (values != null && configs.add(new ConfigKey(resource, key))) {
            add(Infos.configChange(resource, key, values.get(key)));
        }
    }

    /** Null for a topic that this batch created or deleted, since that change says it all. */
    private @Nullable Map<String, String> configsOfLastingTopic(String name) {
        Topic topic = after.topic(name);
        return topic == null || before.topic(topic.id()) == null ? null : topic.configs();
    }

    private void aclChanged(Change.Type type, MetadataImage holder, Uuid id) {
        Acl acl = holder.acls().withId(Uuids.fromProto(id));
        if (acl != null) {
            add(ofAcl(type, acl));
        }
    }
}
