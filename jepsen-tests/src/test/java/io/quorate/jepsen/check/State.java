package io.quorate.jepsen.check;

import static com.google.common.base.Verify.verify;

import com.google.common.base.VerifyException;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.PartitionRecord;
import io.quorate.proto.log.RegisterBrokerRecord;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * The model: a cluster at one offset, in the messages that a read gives. It replays records by their definitions in the
 * protocol, and shares no code with the product's image.
 */
public record State(
        long offset,
        NavigableMap<Integer, BrokerInfo> brokers,
        Map<String, String> configs,
        Map<String, Map<String, String>> brokerConfigs,
        NavigableMap<String, TopicInfo> topics) {
    static final State EMPTY = new State(-1, new TreeMap<>(), Map.of(), Map.of(), new TreeMap<>());

    State after(Batch batch) {
        var next = new Editor(this, offset + batch.getRecordsCount());
        batch.getRecordsList().forEach(next::replay);
        return new State(next.offset, next.brokers, next.configs, next.brokerConfigs, next.topics);
    }

    /** As a broker or a controller describes the whole cluster. */
    public ClusterMetadata metadata() {
        return ClusterMetadata.newBuilder()
                .setOffset(offset)
                .addAllBrokers(brokers.values())
                .addAllTopics(topics.values())
                .build();
    }

    /** Copies a map before each change, which is cheap for a handful of topics. */
    private static final class Editor {
        final long offset;
        NavigableMap<Integer, BrokerInfo> brokers;
        Map<String, String> configs;
        Map<String, Map<String, String>> brokerConfigs;
        NavigableMap<String, TopicInfo> topics;

        Editor(State before, long offset) {
            this.offset = offset;
            this.brokers = before.brokers;
            this.configs = before.configs;
            this.brokerConfigs = before.brokerConfigs;
            this.topics = before.topics;
        }

        void replay(MetadataRecord record) {
            switch (record.getRecordCase()) {
                case REGISTER_BROKER -> register(record.getRegisterBroker());
                case BROKER_CHANGE -> change(record.getBrokerChange());
                case UNREGISTER_BROKER ->
                    brokers = with(brokers, record.getUnregisterBroker().getBrokerId(), null);
                case TOPIC ->
                    put(TopicInfo.newBuilder()
                            .setName(record.getTopic().getName())
                            .setId(text(record.getTopic().getTopicId()))
                            .setChangedAt(offset));
                case PARTITION -> add(record.getPartition());
                case PARTITION_CHANGE -> change(record.getPartitionChange());
                case REMOVE_TOPIC ->
                    topics = with(
                            topics, topic(record.getRemoveTopic().getTopicId()).getName(), null);
                case CONFIG -> configure(record.getConfig());
                default -> {}
            }
        }

        private void register(RegisterBrokerRecord record) {
            BrokerInfo.State state = record.getFenced()
                    ? BrokerInfo.State.FENCED
                    : record.getShuttingDown() ? BrokerInfo.State.SHUTTING_DOWN : BrokerInfo.State.ACTIVE;
            var broker = BrokerInfo.newBuilder()
                    .setId(record.getBrokerId())
                    .setAddress(record.getHost() + ":" + record.getPort())
                    .setRack(record.getRack())
                    .setEpoch(record.getBrokerEpoch())
                    .setCordoned(brokers.getOrDefault(record.getBrokerId(), BrokerInfo.getDefaultInstance())
                            .getCordoned())
                    .setState(state);
            brokers = with(brokers, broker.getId(), broker.build());
        }

        private void change(BrokerChangeRecord record) {
            BrokerInfo.Builder broker = brokers.get(record.getBrokerId()).toBuilder();
            verify(broker.getEpoch() == record.getBrokerEpoch(), "a record for another epoch of %s", broker);
            if (record.hasCordoned()) {
                broker.setCordoned(record.getCordoned());
            }
            if (record.hasFenced()) {
                broker.setState(record.getFenced() ? BrokerInfo.State.FENCED : BrokerInfo.State.ACTIVE);
            }
            if (record.getShuttingDown() && broker.getState() == BrokerInfo.State.ACTIVE) {
                broker.setState(BrokerInfo.State.SHUTTING_DOWN);
            }
            brokers = with(brokers, broker.getId(), broker.build());
        }

        private void add(PartitionRecord record) {
            put(topic(record.getTopicId())
                    .setChangedAt(offset)
                    .addPartitions(PartitionInfo.newBuilder()
                            .setIndex(record.getPartition())
                            .setLeader(record.getLeader())
                            .setLeaderEpoch(record.getLeaderEpoch())
                            .addAllReplicas(record.getReplicasList())
                            .addAllIsr(record.getIsrList())));
        }

        private void change(PartitionChangeRecord record) {
            TopicInfo.Builder topic = topic(record.getTopicId());
            PartitionInfo.Builder partition = topic.getPartitions(record.getPartition()).toBuilder();
            if (record.hasLeader()) {
                partition.setLeader(record.getLeader()).setLeaderEpoch(partition.getLeaderEpoch() + 1);
            }
            if (record.hasIsr()) {
                partition.clearIsr().addAllIsr(record.getIsr().getIdsList());
            }
            if (record.hasReplicas()) {
                partition.clearReplicas().addAllReplicas(record.getReplicas().getIdsList());
            }
            if (record.hasEligible()) {
                partition.clearEligible().addAllEligible(record.getEligible().getIdsList());
            }
            if (record.hasAdding()) {
                partition.clearAdding().addAllAdding(record.getAdding().getIdsList());
            }
            if (record.hasRemoving()) {
                partition.clearRemoving().addAllRemoving(record.getRemoving().getIdsList());
            }
            if (record.hasRecovering()) {
                partition.setRecovering(record.getRecovering());
            }
            verify(
                    partition.getLeader() < 0 || partition.getIsrList().contains(partition.getLeader()),
                    "a leader out of sync: %s",
                    partition);
            put(topic.setPartitions(record.getPartition(), partition));
        }

        private void configure(ConfigRecord record) {
            String value = record.hasValue() ? record.getValue() : null;
            String name = record.getResource().getName();
            switch (record.getResource().getType()) {
                case CLUSTER -> configs = with(configs, record.getKey(), value);
                case BROKER ->
                    brokerConfigs = with(
                            brokerConfigs,
                            name,
                            with(brokerConfigs.getOrDefault(name, Map.of()), record.getKey(), value));
                case TOPIC -> {
                    TopicInfo.Builder topic = topics.get(name).toBuilder().setChangedAt(offset);
                    put(
                            value == null
                                    ? topic.removeConfigs(record.getKey())
                                    : topic.putConfigs(record.getKey(), value));
                }
                default -> {}
            }
        }

        private TopicInfo.Builder topic(Uuid id) {
            String wanted = text(id);
            for (TopicInfo topic : topics.values()) {
                if (topic.getId().equals(wanted)) {
                    return topic.toBuilder();
                }
            }
            throw new VerifyException("a record for the unknown topic " + wanted);
        }

        private void put(TopicInfo.Builder topic) {
            topics = with(topics, topic.getName(), topic.build());
        }

        private static <K, V> NavigableMap<K, V> with(Map<K, V> map, K key, V value) {
            var copy = new TreeMap<>(map);
            copy.compute(key, (same, old) -> value);
            return copy;
        }

        private static String text(Uuid id) {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(ByteBuffer.allocate(16)
                            .putLong(id.getHigh())
                            .putLong(id.getLow())
                            .array());
        }
    }
}
