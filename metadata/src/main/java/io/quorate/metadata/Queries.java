package io.quorate.metadata;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AclList;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.EffectiveConfig;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers reads from an image. */
public final class Queries {
    public static final int MAX_NAMES_PER_READ = 10_000;

    /** A partition that is looked at counts toward its part's size, so that no one part takes long to build. */
    private static final int BYTES_PER_LOOK = 32;

    private Queries() {}

    /**
     * The answer in one or more parts, each of at most 1 MiB and built when it is asked for. The read's freshness is
     * the caller's concern, and so are the queries that need more than an image.
     *
     * @throws Refusal from this call, and never from the iterator
     */
    public static Iterator<Answer> answer(MetadataImage image, Read read, int servedBy) {
        return switch (read.getQueryCase()) {
            case LIST_TOPICS -> listTopics(image);
            case DESCRIBE_TOPICS ->
                describeTopics(image, read.getDescribeTopics().getNamesList(), servedBy);
            case LIST_BROKERS -> listBrokers(image);
            case DESCRIBE_CONFIGS -> describeConfigs(image, read.getDescribeConfigs());
            case DESCRIBE_CLUSTER ->
                describeCluster(image, read.getDescribeCluster().getTopicsList());
            case LIST_PARTITIONS -> listPartitions(image, read.getListPartitions());
            case LIST_ACLS -> listAcls(image, read.getListAcls().getFilter());
            case DESCRIBE_PLAN ->
                Iterators.singletonIterator(Answer.newBuilder()
                        .setPlanStatus(PlanStatuses.of(image))
                        .build());
            case PREVIEW_PLAN, CHECK_STOP, LIST_HISTORY, DESCRIBE_QUORUM, TAKE_BACKUP, QUERY_NOT_SET ->
                throw new Refusal(
                        Reason.INVALID_REQUEST,
                        "The read has no query that this node can answer. Set one, or upgrade the node.");
        };
    }

    private static Iterator<Answer> listTopics(MetadataImage image) {
        return pack(
                Part.items(image.topics(), AnswerPart::addListedTopic),
                part -> Answer.newBuilder()
                        .setTopicList(
                                TopicList.newBuilder().setOffset(image.offset()).addAllTopics(part.listedTopics())));
    }

    private static Iterator<Answer> describeTopics(MetadataImage image, List<String> names, int servedBy) {
        return pack(
                TopicsPart.topicItems(topicsNamed(image, names)),
                part -> Answer.newBuilder()
                        .setTopicDescriptions(TopicDescriptions.newBuilder()
                                .setOffset(image.offset())
                                .setServedBy(servedBy)
                                .addAllTopics(part.topics())));
    }

    private static Iterator<Answer> listBrokers(MetadataImage image) {
        return pack(
                Part.items(image.brokers(), AnswerPart::addBroker),
                part -> Answer.newBuilder()
                        .setBrokerList(BrokerList.newBuilder()
                                .setOffset(image.offset())
                                .addAllBrokers(part.brokers())));
    }

    private static Iterator<Answer> describeConfigs(MetadataImage image, DescribeConfigs query) {
        Map<String, String> own = Lookups.configs(image, query.getResource());
        Iterable<EffectiveConfig> effective =
                query.getEffective() ? EffectiveConfigs.described(image, query.getResource()) : List.of();
        return pack(
                Iterables.concat(
                        Part.items(own.entrySet(), AnswerPart::addConfig),
                        Part.items(effective, AnswerPart::addEffectiveConfig)),
                part -> Answer.newBuilder()
                        .setConfigs(Configs.newBuilder()
                                .setOffset(image.offset())
                                .putAllConfigs(part.configs())
                                .addAllEffective(part.effectiveConfigs())));
    }

    private static Iterator<Answer> listPartitions(MetadataImage image, ListPartitions query) {
        Iterable<Topic> topics =
                query.getTopic().isEmpty() ? image.topics() : List.of(Lookups.topic(image, query.getTopic()));
        return pack(
                Iterables.concat(Iterables.transform(topics, topic -> partitionItems(topic, query))),
                part -> Answer.newBuilder()
                        .setPartitionList(PartitionList.newBuilder()
                                .setOffset(image.offset())
                                .addAllPartitions(part.listedPartitions())));
    }

    private static Iterable<Consumer<AnswerPart>> partitionItems(Topic topic, ListPartitions query) {
        return Part.items(ContiguousSet.closedOpen(0, topic.partitionCount()), (part, index) -> {
            part.count(BYTES_PER_LOOK);
            if (meets(topic.partition(index), query)) {
                part.addListedPartition(topic, index);
            }
        });
    }

    private static boolean meets(Partition partition, ListPartitions query) {
        return !(query.getOffline() || query.getUnderReplicated() || query.getMoving())
                || (query.getOffline() && partition.leader() == Partition.NO_LEADER)
                || (query.getUnderReplicated() && partition.underReplicated())
                || (query.getMoving() && partition.moving());
    }

    private static Iterator<Answer> listAcls(MetadataImage image, AclFilter filter) {
        Iterable<Acl> selected = Iterables.filter(image.acls().ids().keySet(), acl -> AclMatching.selects(filter, acl));
        return pack(
                Part.items(selected, AnswerPart::addAcl),
                part -> Answer.newBuilder()
                        .setAclList(
                                AclList.newBuilder().setOffset(image.offset()).addAllAcls(part.acls())));
    }

    private static Iterator<Answer> describeCluster(MetadataImage image, List<String> names) {
        Iterable<Topic> topics = names.isEmpty() ? image.topics() : topicsNamed(image, names);
        return pack(
                Iterables.concat(Part.items(image.brokers(), AnswerPart::addBroker), TopicsPart.topicItems(topics)),
                part -> Answer.newBuilder()
                        .setClusterMetadata(ClusterMetadata.newBuilder()
                                .setOffset(image.offset())
                                .addAllBrokers(part.brokers())
                                .addAllTopics(part.topics())));
    }

    /** In the order asked for, and each only once: a repeat would read as one topic that goes on. */
    private static List<Topic> topicsNamed(MetadataImage image, List<String> names) {
        if (names.size() > MAX_NAMES_PER_READ) {
            throw new Refusal(
                    Reason.POLICY_VIOLATION,
                    "The read names " + names.size() + " topics, and the limit is " + MAX_NAMES_PER_READ
                            + ". Split it into several.");
        }
        return names.stream().distinct().map(name -> Lookups.topic(image, name)).toList();
    }

    private static Iterator<Answer> pack(
            Iterable<Consumer<AnswerPart>> content, Function<AnswerPart, Answer.Builder> shape) {
        return Part.pack(index -> new AnswerPart(shape), content);
    }
}
