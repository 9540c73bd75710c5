package io.quorate.jepsen.real;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.quorate.broker.QuorateBroker;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.backup.BackupFile;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.server.QuorateServer;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.ColumnFamilyDescriptor;
import org.rocksdb.ColumnFamilyHandle;
import org.rocksdb.ColumnFamilyOptions;
import org.rocksdb.CompactRangeOptions;
import org.rocksdb.CompressionType;
import org.rocksdb.DBOptions;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** Writes a new set for {@link FormatFixturesTest}. It runs only when it is named, as docs/backup.md shows. */
class FixtureWriter {
    @TempDir
    Path directory;

    @Test
    void write() throws IOException, RocksDBException {
        String name = System.getProperty("fixtures", "");
        assertThat(name).as("-Dfixtures=NAME").matches("\\w[\\w.-]*");
        Path target = FixtureSet.ALL.resolve(name);
        assertThat(target).as("a set is never replaced").doesNotExist();

        var set = new FixtureSet(Files.createDirectory(directory.resolve("set")));
        set.startController().close();
        rewriteTablesWithoutHostName(set.controller().resolve("rocksdb"));
        QuorateServer server = set.startController();
        try (server;
                QuorateClient client =
                        QuorateClient.builder(List.of(FixtureSet.CONTROLLER)).build()) {
            live(set, client.blocking());
        }
        List<String> content = set.copyTo(directory.resolve("copy")).describe();
        MetadataRecord.getDescriptor()
                .getFields()
                .forEach(kind -> assertThat(content)
                        .as("a %s record", kind.getName())
                        .anyMatch(line -> line.contains("records { " + kind.getName() + " {")));
        Files.write(set.content(), content);
        leaveNoTraceOfThisMachine(set);
        set.copyTo(target);
    }

    private void live(FixtureSet set, BlockingClient admin) {
        QuorateBroker first = set.startBroker(1);
        QuorateBroker second = set.startBroker(2);
        set.startBroker(3).close();
        create(admin, "orders");
        create(admin, "deleted");
        admin.reassign(ReassignPartition.newBuilder()
                .setTopic("orders")
                .setTarget(Replicas.newBuilder().addBrokers(1).addBrokers(3))
                .build());
        admin.addAcls(List.of(acl("User:kept"), acl("User:removed")));
        configure(admin, ConfigResources.broker(1), "app.disk", "fast");
        admin.cordonBroker(3, true);
        admin.protectTopic("orders", true);
        moveAReplica(admin);
        write("allocate_producer_ids { broker_id: 1 broker_epoch: "
                + first.image().broker(1).epoch() + " }");
        write("alter_quotas { entity { type: 'user' name: 'kept' } edits { key: 'producer_byte_rate' value: 1024 } }");
        write(
                "alter_credential { user: 'kept' mechanism: 1 password { iterations: 4096 salt: 's' salted_password: 'p' } }");
        // More than an eighth of the retention, so that a snapshot is taken here and none later.
        configure(admin, ConfigResources.CLUSTER, "app.padding", "x".repeat(16 << 10));
        Cluster.eventually(
                () -> assertThat(set.controller().resolve("snapshots")).isNotEmptyDirectory());

        configure(admin, ConfigResources.CLUSTER, "min.insync.replicas", "2");
        admin.alterConfigs(AlterConfigs.newBuilder()
                .setResource(ConfigResources.CLUSTER)
                .addEdits(ConfigEdit.newBuilder().setKey("app.padding"))
                .build());
        create(admin, "later");
        admin.deleteTopic("deleted");
        admin.addAcls(List.of(acl("User:later")));
        admin.removeAcls(
                List.of(AclFilter.newBuilder().setLike(acl("User:removed")).build()));
        set.startBroker(4).close();
        admin.unregisterBroker(4, true);
        assertThatThrownBy(
                        () -> write(
                                "id { client_id: 1 sequence: 1 first_incomplete: 1 retry: true } delete_topic { name: 'deleted' }"))
                .hasMessageContaining("UNKNOWN_TOPIC");
        first.close();
        second.close();
        admin.verifyQuorum();
        BackupFile.write(set.backup(), admin.takeBackup(Freshness.LINEARIZABLE));
    }

    private static void moveAReplica(BlockingClient admin) {
        admin.createTopic(SecureCluster.parse("name: 'moved' assignments { brokers: 1 }", CreateTopic.class));
        admin.startPlan(SecureCluster.parse(
                "goal { factors { topic: 'moved' replication_factor: 2 } } throttle: 1000", StartPlan.class));
        Cluster.eventually(
                () -> assertThat(admin.describePlan(Freshness.LINEARIZABLE).getState())
                        .isEqualTo(PlanStatus.State.DONE));
    }

    /** For what the Java client has no call. */
    private static void write(String text) {
        ManagedChannel channel = Grpc.newChannelBuilder(
                        FixtureSet.CONTROLLER.toString(), InsecureChannelCredentials.create())
                .build();
        try {
            var _ = AdminGrpc.newBlockingStub(channel).write(SecureCluster.parse(text, Write.class));
        } finally {
            channel.shutdownNow();
        }
    }

    /** It leaves the first entries in table files. The later ones are too few to leave the write-ahead log. */
    private static void rewriteTablesWithoutHostName(Path database) throws RocksDBException {
        var anonymous = new Properties();
        anonymous.setProperty("db_host_id", "");
        var families = new ArrayList<ColumnFamilyHandle>();
        try (DBOptions options = DBOptions.getDBOptionsFromProps(anonymous);
                var plain = new ColumnFamilyOptions().setCompressionType(CompressionType.NO_COMPRESSION);
                var everyFile = new CompactRangeOptions()
                        .setBottommostLevelCompaction(CompactRangeOptions.BottommostLevelCompaction.kForce);
                RocksDB rocks = RocksDB.open(
                        options,
                        database.toString(),
                        Stream.of("default", "log")
                                .map(name -> new ColumnFamilyDescriptor(name.getBytes(ISO_8859_1), plain))
                                .toList(),
                        families)) {
            for (ColumnFamilyHandle family : families) {
                rocks.compactRange(family, null, null, everyFile);
            }
        }
    }

    /** RocksDB needs neither its diary nor its options to open. */
    private void leaveNoTraceOfThisMachine(FixtureSet set) throws IOException {
        String host = InetAddress.getLocalHost().getHostName();
        try (Stream<Path> files = Files.walk(set.root())) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (file.getFileName().toString().matches("LOG.*|OPTIONS-.*|LOCK|quorate\\.lock")) {
                    Files.delete(file);
                } else {
                    assertThat(Files.readString(file, ISO_8859_1))
                            .as("%s", file)
                            .doesNotContain(directory.toString(), host);
                }
            }
        }
    }

    private static void create(BlockingClient admin, String topic) {
        admin.createTopic(CreateTopic.newBuilder()
                .setName(topic)
                .setPartitions(2)
                .setReplicationFactor(2)
                .putConfigs("retention.ms", "86400000")
                .build());
    }

    private static void configure(BlockingClient admin, ConfigResource resource, String key, String value) {
        admin.alterConfigs(AlterConfigs.newBuilder()
                .setResource(resource)
                .addEdits(ConfigEdit.newBuilder().setKey(key).setValue(value))
                .build());
    }

    private static Acl acl(String principal) {
        return Acl.newBuilder()
                .setResourceType(Acl.ResourceType.TOPIC)
                .setName("orders")
                .setPattern(Acl.Pattern.LITERAL)
                .setPrincipal(principal)
                .setHost("*")
                .setOperation(Acl.Operation.READ)
                .setPermission(Acl.Permission.ALLOW)
                .build();
    }
}
