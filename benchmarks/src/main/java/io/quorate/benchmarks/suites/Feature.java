package io.quorate.benchmarks.suites;

import com.google.common.base.Splitter;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.AwaitBrokers;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.CreateTopicsRequest;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribeQuorum;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.ListAcls;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.ListTopics;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.RemoveAcls;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.TakeBackup;
import io.quorate.proto.api.VerifyQuorum;
import io.quorate.proto.api.Write;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** One thing to do, spelt for each of the three fronts. */
record Feature(
        String name,
        List<String> command,
        Function<QuorateClient, CompletableFuture<?>> java,
        Consumer<AdminGrpc.AdminBlockingStub> grpc) {
    private static final Freshness FRESH = Freshness.LINEARIZABLE;

    /** The life of one topic, and the reads of the whole cluster. It leaves the cluster as it found it. */
    static List<Feature> tour(String topic, int partitions, Path backup) {
        CreateTopic creation = QuorateCluster.newTopic(topic, partitions - 1);
        AddPartitions growth =
                AddPartitions.newBuilder().setTopic(topic).setTotal(partitions).build();
        ConfigResource resource = ConfigResources.topic(topic);
        AlterConfigs edit = QuorateCluster.edit(resource, "retention.ms", "1000");
        DescribeConfigs configs = DescribeConfigs.newBuilder()
                .setResource(resource)
                .setEffective(true)
                .build();
        ListPartitions troubled =
                ListPartitions.newBuilder().setUnderReplicated(true).build();
        ReassignPartition move = ReassignPartition.newBuilder()
                .setTopic(topic)
                .setTarget(Replicas.newBuilder().addAllBrokers(List.of(2, 1)))
                .build();
        ElectLeaders elections = ElectLeaders.newBuilder().setTopic(topic).build();
        Acl acl = acl(topic);
        AclFilter filter = AclFilter.newBuilder().setLike(acl).build();
        String aclOptions = " --principal User:alice --operation READ --topic " + topic;
        return List.of(
                write(
                        "Create a topic",
                        "topic create %s --partitions %s --replication-factor 3".formatted(topic, partitions - 1),
                        client -> client.createTopic(creation),
                        Write.newBuilder().setCreateTopic(creation)),
                write(
                        "Add a partition",
                        "topic alter %s --partitions %s".formatted(topic, partitions),
                        client -> client.addPartitions(growth),
                        Write.newBuilder().setAddPartitions(growth)),
                read(
                        "Describe the topic",
                        "topic describe " + topic,
                        client -> client.describeTopics(List.of(topic), FRESH),
                        Read.newBuilder()
                                .setDescribeTopics(DescribeTopics.newBuilder().addNames(topic))),
                read(
                        "Find a key's leader",
                        "route %s key".formatted(topic),
                        client -> client.describeCluster(List.of(topic), FRESH),
                        Read.newBuilder()
                                .setDescribeCluster(DescribeCluster.newBuilder().addTopics(topic))),
                new Feature(
                        "Set a config, and wait for the brokers",
                        words("config set topic %s retention.ms=1000 --wait".formatted(topic)),
                        client -> client.alterConfigs(edit)
                                .thenCompose(result -> client.awaitBrokers(result.getOffset())),
                        stub -> stub.awaitBrokers(AwaitBrokers.newBuilder()
                                .setOffset(stub.write(Write.newBuilder()
                                                .setAlterConfigs(edit)
                                                .build())
                                        .getOffset())
                                .build())),
                read(
                        "Get effective configs",
                        "config get topic %s --effective".formatted(topic),
                        client -> client.describeConfigs(configs, FRESH),
                        Read.newBuilder().setDescribeConfigs(configs)),
                write(
                        "Reassign a partition",
                        "partition reassign %s 0 --replicas 2,1 --yes".formatted(topic),
                        client -> client.reassign(move),
                        Write.newBuilder().setReassignPartition(move)),
                write(
                        "Elect preferred leaders",
                        "partition elect " + topic,
                        client -> client.electLeaders(elections),
                        Write.newBuilder().setElectLeaders(elections)),
                read(
                        "List under-replicated partitions",
                        "partition list --under-replicated",
                        client -> client.listPartitions(troubled, FRESH),
                        Read.newBuilder().setListPartitions(troubled)),
                read(
                        "List topics",
                        "topic list",
                        client -> client.listTopics(FRESH),
                        Read.newBuilder().setListTopics(ListTopics.getDefaultInstance())),
                write(
                        "Add an ACL",
                        "acl add" + aclOptions,
                        client -> client.addAcls(List.of(acl)),
                        Write.newBuilder().setAddAcls(AddAcls.newBuilder().addAcls(acl))),
                read(
                        "List ACLs",
                        "acl list",
                        client -> client.listAcls(AclFilter.getDefaultInstance(), FRESH),
                        Read.newBuilder().setListAcls(ListAcls.getDefaultInstance())),
                write(
                        "Remove an ACL",
                        "acl remove --yes" + aclOptions,
                        client -> client.removeAcls(List.of(filter)),
                        Write.newBuilder().setRemoveAcls(RemoveAcls.newBuilder().addFilters(filter))),
                read(
                        "List brokers",
                        "broker list",
                        client -> client.listBrokers(FRESH),
                        Read.newBuilder().setListBrokers(ListBrokers.getDefaultInstance())),
                read(
                        "Describe the quorum",
                        "quorum status",
                        client -> client.describeQuorum(FRESH),
                        Read.newBuilder().setDescribeQuorum(DescribeQuorum.getDefaultInstance())),
                new Feature(
                        "Verify the quorum",
                        words("quorum verify"),
                        QuorateClient::verifyQuorum,
                        stub -> stub.verifyQuorum(VerifyQuorum.getDefaultInstance())),
                new Feature(
                        "Take a backup",
                        List.of("backup", "save", backup.toString()),
                        client -> client.takeBackup(FRESH),
                        reading(Read.newBuilder().setTakeBackup(TakeBackup.getDefaultInstance()))),
                write(
                        "Delete the topic",
                        "topic delete %s --yes".formatted(topic),
                        client -> client.deleteTopic(topic),
                        Write.newBuilder()
                                .setDeleteTopic(DeleteTopic.newBuilder().setName(topic))));
    }

    /** Topics of one partition. */
    static Feature createAll(List<String> names) {
        List<CreateTopic> topics =
                names.stream().map(name -> QuorateCluster.newTopic(name, 1)).toList();
        return new Feature(
                "Create topics",
                words("topic create --partitions 1 --replication-factor 3 " + String.join(" ", names)),
                client -> client.createTopics(topics).thenApply(QuorateCluster::lastOffset),
                stub -> stub.createTopics(CreateTopicsRequest.newBuilder()
                                .addAllTopics(topics)
                                .build())
                        .forEachRemaining(part -> QuorateCluster.lastOffset(part.getResultsList())));
    }

    /** The command has no way to do this in one call. */
    static Feature allowAll(List<String> topics) {
        List<Acl> acls = topics.stream().map(Feature::acl).toList();
        return write(
                "Add ACLs",
                "",
                client -> client.addAcls(acls),
                Write.newBuilder().setAddAcls(AddAcls.newBuilder().addAllAcls(acls)));
    }

    private static Acl acl(String topic) {
        return Acl.newBuilder()
                .setResourceType(Acl.ResourceType.TOPIC)
                .setName(topic)
                .setPattern(Acl.Pattern.LITERAL)
                .setPrincipal("User:alice")
                .setHost("*")
                .setOperation(Acl.Operation.READ)
                .setPermission(Acl.Permission.ALLOW)
                .build();
    }

    private static Feature write(
            String name, String command, Function<QuorateClient, CompletableFuture<?>> java, Write.Builder write) {
        return new Feature(name, words(command), java, stub -> stub.write(write.build()));
    }

    private static Feature read(
            String name, String command, Function<QuorateClient, CompletableFuture<?>> java, Read.Builder read) {
        return new Feature(name, words(command), java, reading(read));
    }

    private static Consumer<AdminGrpc.AdminBlockingStub> reading(Read.Builder read) {
        return stub -> stub.readInParts(read.build()).forEachRemaining(part -> {});
    }

    private static List<String> words(String command) {
        return Splitter.on(' ').splitToList(command);
    }
}
