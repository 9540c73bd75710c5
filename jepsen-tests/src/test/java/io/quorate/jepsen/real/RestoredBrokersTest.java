package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.broker.host.Host;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.metadata.Backups;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.server.backup.Restore;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a restore means for hosts that keep data. Each history is a quorum of one, at an address of its own. */
@Timeout(180)
class RestoredBrokersTest {
    private static final class KeepingHost implements Host {
        final Map<PartitionId, String> held = new ConcurrentHashMap<>();
        final Queue<String> heard = new ConcurrentLinkedQueue<>();

        @Override
        public Set<PartitionId> open() {
            return held.keySet();
        }

        @Override
        public void lead(Leadership leadership) {
            hold(leadership.partition().recovering() ? "recover" : "lead", leadership.partition());
            leadership.reportRecovered();
        }

        @Override
        public void follow(PartitionState partition) {
            hold("follow", partition);
        }

        private void hold(String role, PartitionState partition) {
            held.put(partition.id(), partition.topic() + "-" + partition.id().index());
            heard.add(role + " " + held.get(partition.id()));
        }

        @Override
        public void drop(PartitionId partition) {
            heard.add("drop " + held.remove(partition));
        }

        @Override
        public void orphan(PartitionId partition) {
            heard.add("orphan " + held.get(partition));
        }

        @Override
        public boolean flush() {
            return true;
        }
    }

    private final List<Address> quorums = List.of(Ports.next(), Ports.next(), Ports.next());
    private final Map<Integer, KeepingHost> hosts = Map.of(1, new KeepingHost(), 2, new KeepingHost());
    private final Map<Integer, QuorateBroker> brokers = new TreeMap<>();
    private final List<QuorateServer> servers = new ArrayList<>();
    private final QuorateClient client =
            QuorateClient.builder(quorums).timeout(Cluster.PATIENCE).build();
    private final BlockingClient admin = client.blocking();
    private final KeepingHost host = hosts.get(1);

    @TempDir
    Path directory;

    @BeforeEach
    void start() {
        startController(0);
        startBroker(1);
    }

    @AfterEach
    void stop() {
        brokers.values().forEach(QuorateBroker::close);
        client.close();
        servers.forEach(QuorateServer::close);
    }

    @Test
    void aRunningBrokerGoesOnAndKeepsWhatTheBackupLacksOverRestarts() throws IOException {
        create("kept", 1);
        create("deleted", 1);
        Backup backup = admin.takeBackup(Freshness.LINEARIZABLE);
        long epoch = brokers.get(1).image().broker(1).epoch();
        admin.deleteTopic("deleted");
        admin.addPartitions(
                AddPartitions.newBuilder().setTopic("kept").setTotal(2).build());
        create("later", 1);
        host.heard.clear();

        restore(1, backup);

        eventually(() ->
                assertThat(host.heard).contains("orphan later-0", "orphan kept-1", "lead kept-0", "lead deleted-0"));
        assertThat(brokers.get(1).image().broker(1).epoch()).isEqualTo(epoch);
        assertThat(partition("kept").getLeaderEpoch()).isGreaterThanOrEqualTo(Backups.EPOCH_MARGIN);

        // An ordinary deletion while the broker is down is still a drop, and the old controller is no reason to stop.
        brokers.remove(1).close();
        admin.deleteTopic("deleted");
        startController(0);
        host.heard.clear();
        startBroker(1);
        assertThat(host.heard).contains("orphan later-0", "orphan kept-1", "drop deleted-0");
        assertThat(host.held.values()).containsExactlyInAnyOrder("kept-0", "kept-1", "later-0");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(directory.resolve("broker-1"))))
                .isEqualTo("rwx------");

        // Once the cluster has given it to the broker, it is an orphan no more.
        admin.awaitBrokers(admin.addPartitions(
                        AddPartitions.newBuilder().setTopic("kept").setTotal(2).build())
                .getOffset());
        admin.awaitBrokers(admin.deleteTopic("kept").getOffset());
        eventually(() -> assertThat(host.held.values()).containsExactly("later-0"));
    }

    @Test
    void brokersThatRestartedSinceTheBackupReturnAndMayStillLead() {
        startBroker(2);
        create("first", 1);
        create("second", 2);
        Backup backup = admin.takeBackup(Freshness.LINEARIZABLE);
        create("later", 2);
        for (int id : List.of(1, 2)) {
            brokers.remove(id).close();
            startBroker(id);
        }
        brokers.remove(2).close();
        hosts.values().forEach(each -> each.heard.clear());

        restore(1, backup);
        startBroker(2);

        eventually(() -> assertThat(host.heard).contains("lead first-0"));
        eventually(() -> assertThat(hosts.get(2).heard).contains("lead second-0", "orphan later-0"));
        assertThat(brokers.get(1).image().broker(1).epoch()).isGreaterThan(Backups.OFFSET_MARGIN);
        hosts.values().forEach(each -> assertThat(each.heard).noneMatch(call -> call.matches("(recover|drop) .*")));
    }

    @Test
    void aBrokerThatHasSinceDroppedAPartitionDoesNotLeadItEmpty() {
        startBroker(2);
        create("moved", 1, 2);
        Backup backup = admin.takeBackup(Freshness.LINEARIZABLE);
        admin.reassign(ReassignPartition.newBuilder()
                .setTopic("moved")
                .setTarget(Replicas.newBuilder().addBrokers(2))
                .build());
        eventually(() -> assertThat(host.heard).contains("drop moved-0"));
        host.heard.clear();

        restore(1, backup);

        eventually(() -> assertThat(partition("moved").getIsrList()).containsExactly(2));
        awaitActive(1);
        assertThat(host.heard).containsOnly("follow moved-0");
    }

    @Test
    void aSecondRestoreOfOneBackupIsFollowedOnlyIfItSupersedesTheFirst() {
        Backup backup = admin.takeBackup(Freshness.LINEARIZABLE);
        restore(1, backup);
        create("between", 1);
        UUID first = Uuids.fromProto(
                admin.takeBackup(Freshness.LINEARIZABLE).getHistory().getFoundingId());
        brokers.remove(1).close();

        restore(2, backup);
        try (QuorateBroker refusing = launchBroker(1)) {
            assertThatThrownBy(refusing.stopped()::join).hasMessageContaining("restored without --supersedes " + first);
        }

        restore(2, backup, first);
        startBroker(1);
        assertThat(brokers.get(1).image().offset()).isGreaterThan(2 * Backups.OFFSET_MARGIN);
        assertThat(host.heard).contains("orphan between-0");
    }

    /** Stops the latest controller, and starts another from the backup. */
    private void restore(int address, Backup backup, UUID... superseded) {
        servers.removeLast().close();
        Path dataDir = directory.resolve("restored-" + address + "-" + superseded.length);
        Restore.of(backup, List.of(superseded)).writeTo(dataDir, 1);
        startController(address, dataDir);
    }

    private void startController(int address) {
        startController(address, directory.resolve("original"));
    }

    private void startController(int address, Path dataDir) {
        servers.add(QuorateServer.start(
                ServerSettings.builder(1, new TreeMap<>(Map.of(1, quorums.get(address))), dataDir)
                        .sessionTimeout(Duration.ofSeconds(3))
                        .build()));
    }

    private QuorateBroker launchBroker(int id) {
        return QuorateBroker.start(BrokerSettings.builder(id, Ports.next(), quorums)
                .dataDir(directory.resolve("broker-" + id))
                .host(hosts.get(id))
                .build());
    }

    private void startBroker(int id) {
        brokers.put(id, launchBroker(id));
        eventually(() -> assertThat(brokers.get(id).isServing()).isTrue());
        awaitActive(id);
    }

    private void awaitActive(int id) {
        eventually(() -> assertThat(admin.listBrokers(Freshness.LINEARIZABLE).getBrokersList())
                .anyMatch(broker -> broker.getId() == id && broker.getState() == BrokerInfo.State.ACTIVE));
    }

    private void create(String topic, Integer... replicas) {
        admin.awaitBrokers(admin.createTopic(CreateTopic.newBuilder()
                        .setName(topic)
                        .addAssignments(Replicas.newBuilder().addAllBrokers(List.of(replicas)))
                        .build())
                .getOffset());
    }

    private PartitionInfo partition(String topic) {
        return admin.describeTopics(List.of(topic), Freshness.LINEARIZABLE)
                .getTopics(0)
                .getPartitions(0);
    }
}
