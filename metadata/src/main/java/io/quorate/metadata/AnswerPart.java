package io.quorate.metadata;

import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.TopicList;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Gathers one part of an answer in the API's terms. The query says what shape of answer is made of it. */
final class AnswerPart extends TopicsPart<Answer> {
    private final Function<AnswerPart, Answer.Builder> shape;
    private final List<BrokerInfo> brokers = new ArrayList<>();
    private final List<TopicList.Item> listedTopics = new ArrayList<>();
    private final List<TopicInfo.Builder> topics = new ArrayList<>();
    private final Map<String, String> configs = new LinkedHashMap<>();

    AnswerPart(Function<AnswerPart, Answer.Builder> shape) {
        this.shape = shape;
    }

    void addBroker(Broker broker) {
        brokers.add(counted(BrokerInfo.newBuilder()
                .setId(broker.id())
                .setAddress(broker.address())
                .setRack(broker.rack())
                .setState(stateOf(broker))
                .setEpoch(broker.epoch())
                .build()));
    }

    private static BrokerInfo.State stateOf(Broker broker) {
        if (broker.fenced()) {
            return BrokerInfo.State.FENCED;
        }
        return broker.shuttingDown() ? BrokerInfo.State.SHUTTING_DOWN : BrokerInfo.State.ACTIVE;
    }

    void addListedTopic(Topic topic) {
        listedTopics.add(counted(TopicList.Item.newBuilder()
                .setName(topic.name())
                .setId(Uuids.toText(topic.id()))
                .setPartitions(topic.partitionCount())
                .setReplicationFactor(topic.replicationFactor())
                .build()));
    }

    void addConfig(Map.Entry<String, String> config) {
        count(config);
        configs.put(config.getKey(), config.getValue());
    }

    @Override
    void beginTopic(Topic topic) {
        topics.add(TopicInfo.newBuilder().setName(topic.name()).setId(Uuids.toText(topic.id())));
    }

    @Override
    void addTopicConfig(Map.Entry<String, String> config) {
        count(config);
        openTopic().putConfigs(config.getKey(), config.getValue());
    }

    @Override
    void addPartition(int index, Partition partition) {
        PartitionInfo.Builder info = PartitionInfo.newBuilder()
                .setIndex(index)
                .setLeader(partition.leader())
                .setLeaderEpoch(partition.leaderEpoch());
        partition.replicas().forEach(info::addReplicas);
        partition.isr().forEach(info::addIsr);
        openTopic().addPartitions(counted(info.build()));
    }

    private TopicInfo.Builder openTopic() {
        return topics.get(topics.size() - 1);
    }

    List<BrokerInfo> brokers() {
        return brokers;
    }

    List<TopicList.Item> listedTopics() {
        return listedTopics;
    }

    List<TopicInfo> topics() {
        return topics.stream().map(TopicInfo.Builder::build).toList();
    }

    Map<String, String> configs() {
        return configs;
    }

    @Override
    Answer build(boolean last) {
        return shape.apply(this).build();
    }
}
