package io.quorate.metadata;

import io.quorate.metadata.keys.Secrets;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.EffectiveConfig;
import io.quorate.proto.api.PartitionList;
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
    private final List<EffectiveConfig> effectiveConfigs = new ArrayList<>();
    private final List<PartitionList.Item> listedPartitions = new ArrayList<>();
    private final List<Acl> acls = new ArrayList<>();

    AnswerPart(Function<AnswerPart, Answer.Builder> shape) {
        this.shape = shape;
    }

    void addBroker(Broker broker) {
        brokers.add(counted(Infos.of(broker)));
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
        Map.Entry<String, String> shown = Map.entry(config.getKey(), Secrets.shown(config.getKey(), config.getValue()));
        count(shown);
        configs.put(shown.getKey(), shown.getValue());
    }

    void addEffectiveConfig(EffectiveConfig config) {
        effectiveConfigs.add(counted(config));
    }

    void addListedPartition(Topic topic, int index) {
        listedPartitions.add(counted(PartitionList.Item.newBuilder()
                .setTopic(topic.name())
                .setPartition(Infos.of(index, topic.partition(index)))
                .build()));
    }

    void addAcl(Acl acl) {
        acls.add(counted(acl));
    }

    @Override
    void beginTopic(Topic topic) {
        topics.add(Infos.headingOf(topic));
    }

    @Override
    void addTopicConfig(Map.Entry<String, String> config) {
        count(config);
        openTopic().putConfigs(config.getKey(), config.getValue());
    }

    @Override
    void addPartition(int index, Partition partition) {
        openTopic().addPartitions(counted(Infos.of(index, partition)));
    }

    private TopicInfo.Builder openTopic() {
        return topics.getLast();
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

    List<EffectiveConfig> effectiveConfigs() {
        return effectiveConfigs;
    }

    List<PartitionList.Item> listedPartitions() {
        return listedPartitions;
    }

    List<Acl> acls() {
        return acls;
    }

    @Override
    Answer build(boolean last) {
        return shape.apply(this).build();
    }
}
