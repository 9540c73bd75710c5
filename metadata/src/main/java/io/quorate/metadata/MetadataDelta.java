package io.quorate.metadata;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.MetadataRecord;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/**
 * What differs between two images. Topics go by id, so one that was deleted and created again under its name shows as
 * one removed and another changed, and one that came and went in between does not show at all.
 *
 * <p>A reader should act on the removed topics first, as a changed one may have taken over a name. Everything here is
 * sorted, and so is the same for the same two images, whether a log or a snapshot led from one to the other.
 */
public final class MetadataDelta {
    private static final Comparator<ConfigResource> RESOURCE_ORDER =
            Comparator.comparingInt(ConfigResource::getTypeValue).thenComparing(ConfigResource::getName);

    private final MetadataImage before;
    private final MetadataImage after;
    private final SortedMap<UUID, ImmutableIntArray> changedPartitions = new TreeMap<>();
    private final SortedMap<UUID, Topic> removedTopics = new TreeMap<>();
    private final SortedSet<Integer> changedBrokers = new TreeSet<>();
    private final SortedSet<ConfigResource> changedConfigs = new TreeSet<>(RESOURCE_ORDER);
    private boolean aclsChanged;

    private MetadataDelta(MetadataImage before, MetadataImage after) {
        this.before = before;
        this.after = after;
    }

    /** What one batch changed, at a cost that follows the batch's size. */
    public static MetadataDelta of(MetadataImage before, Batch batch, MetadataImage after) {
        MetadataDelta delta = new MetadataDelta(before, after);
        for (MetadataRecord record : batch.getRecordsList()) {
            switch (record.getRecordCase()) {
                case REGISTER_BROKER ->
                    delta.compareBroker(record.getRegisterBroker().getBrokerId());
                case BROKER_CHANGE ->
                    delta.compareBroker(record.getBrokerChange().getBrokerId());
                case UNREGISTER_BROKER ->
                    delta.compareBroker(record.getUnregisterBroker().getBrokerId());
                case TOPIC -> delta.compareTopic(record.getTopic().getTopicId());
                case PARTITION -> delta.compareTopic(record.getPartition().getTopicId());
                case PARTITION_CHANGE ->
                    delta.compareTopic(record.getPartitionChange().getTopicId());
                case REMOVE_TOPIC -> delta.compareTopic(record.getRemoveTopic().getTopicId());
                case CONFIG -> delta.noteConfig(record.getConfig().getResource());
                case ACL, REMOVE_ACL -> delta.aclsChanged = true;
                case PRODUCER_IDS,
                        QUOTA,
                        CREDENTIAL,
                        KAFKA_VOTERS,
                        PROTECTION,
                        PLAN,
                        PLAN_PROGRESS,
                        MOVE,
                        NO_OP,
                        MARKER,
                        FEATURE_LEVEL,
                        CONFIG_SWEEP,
                        RECORD_NOT_SET -> {}
            }
        }
        return delta;
    }

    /** What differs between any two images, at a cost that follows their size. */
    public static MetadataDelta between(MetadataImage before, MetadataImage after) {
        MetadataDelta delta = new MetadataDelta(before, after);
        Iterables.concat(before.brokers(), after.brokers()).forEach(broker -> delta.compareBroker(broker.id()));
        Sets.union(before.topics.byId().keySet(), after.topics.byId().keySet()).forEach(delta::compareTopic);
        delta.aclsChanged = !before.acls().equals(after.acls());

        delta.compareConfigs(ConfigResources.CLUSTER, before.clusterConfigs(), after.clusterConfigs());
        for (int id : Sets.union(before.brokerConfigs.keySet(), after.brokerConfigs.keySet())) {
            delta.compareConfigs(ConfigResources.broker(id), before.brokerConfigs(id), after.brokerConfigs(id));
        }
        for (Topic topic : after.topics()) {
            Topic old = before.topic(topic.id());
            delta.compareConfigs(
                    ConfigResources.topic(topic.name()),
                    old == null ? ImmutableMap.of() : old.configs(),
                    topic.configs());
        }
        return delta;
    }

    public MetadataImage before() {
        return before;
    }

    public MetadataImage after() {
        return after;
    }

    /** The topics that are new, or have a partition that is new or changed. */
    public Set<UUID> changedTopics() {
        return Collections.unmodifiableSet(changedPartitions.keySet());
    }

    /** The indexes of the topic's new and changed partitions, in rising order. */
    public ImmutableIntArray changedPartitions(UUID topicId) {
        return changedPartitions.getOrDefault(topicId, ImmutableIntArray.of());
    }

    /** The topics that are gone, as they were before. */
    public List<Topic> removedTopics() {
        return ImmutableList.copyOf(removedTopics.values());
    }

    /** With any that were unregistered, which the later image lacks. */
    public Set<Integer> changedBrokers() {
        return Collections.unmodifiableSet(changedBrokers);
    }

    /** The resources with changed configs: a new topic if it has any, and never a removed one. */
    public Set<ConfigResource> changedConfigs() {
        return Collections.unmodifiableSet(changedConfigs);
    }

    public boolean aclsChanged() {
        return aclsChanged;
    }

    private void compareBroker(int id) {
        if (!Objects.equals(before.broker(id), after.broker(id))) {
            changedBrokers.add(id);
        }
    }

    private void compareTopic(Uuid id) {
        compareTopic(Uuids.fromProto(id));
    }

    private void compareTopic(UUID id) {
        if (changedPartitions.containsKey(id)) {
            return;
        }
        Topic old = before.topic(id);
        Topic topic = after.topic(id);
        if (topic != null) {
            ImmutableIntArray changed =
                    topic.partitions().changedSince(old == null ? PartitionArray.EMPTY : old.partitions());
            if (old == null || !changed.isEmpty()) {
                changedPartitions.put(id, changed);
            }
        } else if (old != null) {
            removedTopics.put(id, old);
        }
    }

    /** Takes the record's word for it, as comparing would cost as much as the resource has configs. */
    private void noteConfig(ConfigResource resource) {
        if (resource.getType() != ConfigResource.Type.TOPIC || after.topic(resource.getName()) != null) {
            changedConfigs.add(resource);
        }
    }

    private void compareConfigs(ConfigResource resource, Map<String, String> old, Map<String, String> configs) {
        if (!old.equals(configs)) {
            changedConfigs.add(resource);
        }
    }
}
