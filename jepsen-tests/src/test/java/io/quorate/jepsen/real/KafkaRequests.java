package io.quorate.jepsen.real;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.metadata.PartitionRegistration;

/**
 * Makes up requests of admins and brokers, many of them wrong. Ids and epochs differ between two controllers, so each has its
 * own generator, with the same seed and its own image. It leaves out what docs/kafka.md and docs/controller.md list as differences, such as which of two faults is named.
 */
final class KafkaRequests {
    static final List<Integer> BROKERS = List.of(101, 102, 103, 104);

    private final Random random;
    private MetadataImage image;

    KafkaRequests(long seed) {
        random = new Random(seed);
    }

    ApiMessage next(MetadataImage present) {
        image = present;
        return this.<Supplier<ApiMessage>>oneOf(
                        this::register,
                        this::heartbeat,
                        this::heartbeat,
                        this::heartbeat,
                        this::alterIsr,
                        this::alterIsr,
                        this::alterIsr,
                        this::assignDirectory,
                        this::producerIds,
                        this::createTopic,
                        this::createTopic,
                        this::addPartitions,
                        this::deleteTopic,
                        this::alterConfig,
                        this::alterConfig,
                        this::reassign,
                        this::reassign,
                        this::elect,
                        this::createAcl,
                        this::deleteAcls,
                        this::alterQuota,
                        this::alterCredential,
                        this::updateFeature)
                .get();
    }

    @SafeVarargs
    private <T> T oneOf(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    private boolean rarely() {
        return random.nextInt(10) == 0;
    }

    private int broker() {
        return rarely() ? 199 : BROKERS.get(random.nextInt(BROKERS.size()));
    }

    private long epochOf(int id) {
        return rarely() || image.cluster().broker(id) == null
                ? 1
                : image.cluster().broker(id).epoch();
    }

    private String topic() {
        return oneOf("a", "b", "c.d", "c_d");
    }

    private Uuid idOf(String topic) {
        return image.topics().getTopic(topic) == null
                ? new Uuid(7, 7)
                : image.topics().getTopic(topic).id();
    }

    private List<Integer> replicas(int count) {
        var brokers = new ArrayList<>(BROKERS);
        Collections.shuffle(brokers, random);
        brokers.set(0, rarely() ? broker() : brokers.get(0));
        return brokers.subList(0, count);
    }

    private ApiMessage register() {
        return KafkaSocket.registration(
                rarely() ? "other" : BridgedNode.CLUSTER_ID,
                BROKERS.get(random.nextInt(BROKERS.size())),
                oneOf(1, 1, 2));
    }

    private ApiMessage heartbeat() {
        int id = broker();
        return new BrokerHeartbeatRequestData()
                .setBrokerId(id)
                .setBrokerEpoch(epochOf(id))
                .setCurrentMetadataOffset(rarely() ? 0 : Long.MAX_VALUE / 2)
                .setWantFence(random.nextInt(4) == 0);
    }

    private ApiMessage producerIds() {
        int id = broker();
        return new AllocateProducerIdsRequestData().setBrokerId(id).setBrokerEpoch(epochOf(id));
    }

    private ApiMessage alterIsr() {
        String topic = topic();
        PartitionRegistration partition = image.topics().getPartition(idOf(topic), 0);
        var change = new AlterPartitionRequestData.PartitionData();
        int sender = broker();
        if (partition != null) {
            sender = rarely() ? sender : partition.leader;
            change.setLeaderEpoch(partition.leaderEpoch - (rarely() ? 1 : 0))
                    .setPartitionEpoch(partition.partitionEpoch - (rarely() ? 1 : 0));
            for (int id : partition.replicas) {
                if (random.nextInt(id == sender ? 20 : 4) > 0) {
                    change.newIsrWithEpochs()
                            .add(new AlterPartitionRequestData.BrokerState()
                                    .setBrokerId(id)
                                    .setBrokerEpoch(epochOf(id)));
                }
            }
        }
        return new AlterPartitionRequestData()
                .setBrokerId(sender)
                .setBrokerEpoch(epochOf(sender))
                .setTopics(List.of(new AlterPartitionRequestData.TopicData()
                        .setTopicId(idOf(topic))
                        .setPartitions(List.of(change))));
    }

    private ApiMessage assignDirectory() {
        int id = broker();
        var topic = new AssignReplicasToDirsRequestData.TopicData()
                .setTopicId(idOf(topic()))
                .setPartitions(List.of(
                        new AssignReplicasToDirsRequestData.PartitionData().setPartitionIndex(random.nextInt(2))));
        return new AssignReplicasToDirsRequestData()
                .setBrokerId(id)
                .setBrokerEpoch(epochOf(id))
                .setDirectories(List.of(new AssignReplicasToDirsRequestData.DirectoryData()
                        .setId(new Uuid(id, random.nextInt(1 + id % 2)))
                        .setTopics(List.of(topic))));
    }

    /** Each controller places replicas in its own way, so only a dry run leaves that to it. */
    private ApiMessage createTopic() {
        var topic = new CreateTopicsRequestData.CreatableTopic()
                .setName(rarely() ? oneOf("", ".", "no spaces", "__cluster_metadata") : topic())
                .setNumPartitions(-1)
                .setReplicationFactor((short) -1);
        var request = new CreateTopicsRequestData().setTimeoutMs(60_000).setValidateOnly(random.nextInt(4) == 0);
        boolean mayMalform =
                List.of("a", "b").contains(topic.name()) && image.topics().getTopic(topic.name()) == null;
        boolean configured = random.nextBoolean();
        if (request.validateOnly()) {
            topic.setNumPartitions(oneOf(-2, -1, 0, 3))
                    .setReplicationFactor(oneOf(-1, 0, 2, 9).shortValue());
        } else {
            int factor = oneOf(configured ? 2 : 1, 2, 3, 3);
            IntStream.range(0, oneOf(1, 2))
                    .forEach(index -> topic.assignments()
                            .add(new CreateTopicsRequestData.CreatableReplicaAssignment()
                                    .setPartitionIndex(mayMalform && !configured && rarely() ? index + 5 : index)
                                    .setBrokerIds(replicas(factor))));
        }
        if (configured) {
            topic.configs()
                    .add(new CreateTopicsRequestData.CreatableTopicConfig()
                            .setName("min.insync.replicas")
                            .setValue(oneOf("2", "2", "2", "0", mayMalform ? null : "1")));
        }
        request.topics().add(topic);
        return request;
    }

    private ApiMessage addPartitions() {
        String topic = topic();
        if (isMoving(image.topics().getPartition(idOf(topic), 0))) {
            return alterIsr();
        }
        var request = new CreatePartitionsRequestData().setTimeoutMs(60_000);
        request.topics()
                .add(new CreatePartitionsRequestData.CreatePartitionsTopic()
                        .setName(topic)
                        .setCount(oneOf(1, 2, 3))
                        .setAssignments(List.of(new CreatePartitionsRequestData.CreatePartitionsAssignment()
                                .setBrokerIds(replicas(oneOf(2, 3))))));
        return request;
    }

    private ApiMessage deleteTopic() {
        var topic = new DeleteTopicsRequestData.DeleteTopicState();
        return new DeleteTopicsRequestData()
                .setTimeoutMs(60_000)
                .setTopics(List.of(random.nextBoolean() ? topic.setName(topic()) : topic.setTopicId(idOf(topic()))));
    }

    private ApiMessage alterConfig() {
        var resource = new IncrementalAlterConfigsRequestData.AlterConfigsResource()
                .setResourceType((byte) 2)
                .setResourceName(topic());
        String[] config = oneOf(
                        "retention.ms=5",
                        "retention.ms=soon",
                        "cleanup.policy=compact",
                        "cleanup.policy=shred",
                        "segment.bytes=1",
                        "no.such.key=1",
                        "compression.type=lz4")
                .split("=", 2);
        if (image.topics().getTopic(resource.resourceName()) == null) {
            config = new String[] {"cleanup.policy", "delete"};
        }
        if (rarely()) {
            resource.setResourceType((byte) 32);
            config = oneOf("share.isolation.level=read_committed", "share.isolation.level=none", "no.such.key=1")
                    .split("=", 2);
        }
        resource.configs()
                .add(new IncrementalAlterConfigsRequestData.AlterableConfig()
                        .setName(config[0])
                        .setValue(config[1])
                        .setConfigOperation(oneOf(0, 0, 0, 1, 2, 3).byteValue()));
        var request = new IncrementalAlterConfigsRequestData().setValidateOnly(rarely());
        request.resources().add(resource);
        return request;
    }

    private ApiMessage reassign() {
        String topic = topic();
        PartitionRegistration partition = image.topics().getPartition(idOf(topic), 0);
        boolean moving = isMoving(partition);
        if (moving && IntStream.of(partition.isr).allMatch(id -> Ints.contains(partition.addingReplicas, id))) {
            return heartbeat();
        }
        var move = new AlterPartitionReassignmentsRequestData.ReassignablePartition()
                .setPartitionIndex(rarely() ? 9 : 0)
                .setReplicas(moving || rarely() ? null : replicas(oneOf(0, 2, 2, 2, 3, 3)));
        return new AlterPartitionReassignmentsRequestData()
                .setAllowReplicationFactorChange(!rarely())
                .setTopics(List.of(new AlterPartitionReassignmentsRequestData.ReassignableTopic()
                        .setName(topic)
                        .setPartitions(List.of(move))));
    }

    private static boolean isMoving(PartitionRegistration partition) {
        return partition != null && partition.addingReplicas.length + partition.removingReplicas.length > 0;
    }

    private ApiMessage elect() {
        var request =
                new ElectLeadersRequestData().setElectionType(oneOf(0, 0, 1).byteValue());
        request.topicPartitions()
                .add(new ElectLeadersRequestData.TopicPartitions()
                        .setTopic(topic())
                        .setPartitions(List.of(0, 1)));
        return request;
    }

    private ApiMessage createAcl() {
        return new CreateAclsRequestData()
                .setCreations(List.of(new CreateAclsRequestData.AclCreation()
                        .setResourceType(oneOf(2, 2, 3).byteValue())
                        .setResourceName(oneOf("a", "ab", "*", ""))
                        .setResourcePatternType(oneOf(3, 4).byteValue())
                        .setPrincipal(oneOf("User:a", "User:b", "nobody"))
                        .setHost(oneOf("*", "10.0.0.1"))
                        .setOperation(oneOf(3, 4).byteValue())
                        .setPermissionType(oneOf(2, 3).byteValue())));
    }

    private ApiMessage deleteAcls() {
        return new DeleteAclsRequestData()
                .setFilters(List.of(new DeleteAclsRequestData.DeleteAclsFilter()
                        .setResourceTypeFilter(oneOf(1, 2).byteValue())
                        .setResourceNameFilter(oneOf("a", "ab", "", null))
                        .setPatternTypeFilter(oneOf(1, 2, 3).byteValue())
                        .setPrincipalFilter(oneOf("User:a", "", null))
                        .setHostFilter(oneOf("*", null))
                        .setOperation(oneOf(1, 3).byteValue())
                        .setPermissionType(oneOf(1, 3).byteValue())));
    }

    private ApiMessage alterQuota() {
        var entry = new AlterClientQuotasRequestData.EntryData();
        for (String type : this.<List<String>>oneOf(
                List.of("user"), List.of("user", "client-id"), List.of("ip"), List.of("ip", "user"))) {
            entry.entity()
                    .add(new AlterClientQuotasRequestData.EntityData()
                            .setEntityType(type)
                            .setEntityName(oneOf("127.0.0.1", null)));
        }
        entry.ops()
                .add(new AlterClientQuotasRequestData.OpData()
                        .setKey(oneOf("producer_byte_rate", "request_percentage", "connection_creation_rate"))
                        .setValue(oneOf(5.0, 7.0, 1.5, -1.0))
                        .setRemove(random.nextInt(4) == 0));
        return new AlterClientQuotasRequestData().setEntries(List.of(entry));
    }

    private ApiMessage alterCredential() {
        var request = new AlterUserScramCredentialsRequestData();
        if (random.nextInt(3) == 0) {
            request.deletions()
                    .add(new AlterUserScramCredentialsRequestData.ScramCredentialDeletion()
                            .setName(oneOf("a", "b"))
                            .setMechanism(oneOf(1, 2).byteValue()));
        } else {
            request.upsertions()
                    .add(new AlterUserScramCredentialsRequestData.ScramCredentialUpsertion()
                            .setName(oneOf("a", "b", ""))
                            .setMechanism(oneOf(0, 1, 2).byteValue())
                            .setIterations(oneOf(1, 4096, 8192, 99_999))
                            .setSalt(new byte[] {1})
                            .setSaltedPassword(new byte[] {(byte) random.nextInt()}));
        }
        return request;
    }

    private ApiMessage updateFeature() {
        var request = new UpdateFeaturesRequestData();
        request.featureUpdates()
                .add(new UpdateFeaturesRequestData.FeatureUpdateKey()
                        .setFeature(
                                oneOf("group.version", "transaction.version", "metadata.version", "no.such.version"))
                        .setMaxVersionLevel(oneOf(0, 1, 2, 32).shortValue())
                        .setUpgradeType(oneOf(1, 2).byteValue()));
        return request;
    }
}
