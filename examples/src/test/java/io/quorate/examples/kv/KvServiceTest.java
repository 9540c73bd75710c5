package io.quorate.examples.kv;

import static io.quorate.examples.kv.KvCluster.BROKERS;
import static io.quorate.examples.kv.KvCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.examples.kv.proto.KvGrpc;
import io.quorate.examples.kv.proto.Update;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Principal.Role;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class KvServiceTest {
    private static final String TOPIC = "kv";

    /** Puts key after key, and reads its own writes, until it is stopped or any call fails. */
    private static final class Writer {
        final String name;
        final AtomicInteger acknowledged = new AtomicInteger();
        final CompletableFuture<Void> ended;
        volatile boolean stopped;

        Writer(String name, KvCluster cluster) {
            this.name = name;
            this.ended = CompletableFuture.runAsync(() -> write(cluster), work -> new Thread(work, name).start());
        }

        private void write(KvCluster cluster) {
            try (var client = new KvClient(cluster.brokers, TOPIC, null)) {
                for (int n = 0; !stopped; n = acknowledged.incrementAndGet()) {
                    client.put(name + "-" + n, "value " + n);
                    client.put(name + "-last", "value " + n);
                    assertThat(client.get(name + "-last")).contains("value " + n);
                }
            }
        }

        void awaitProgress() {
            int goal = acknowledged.get() + 10;
            await(name + " goes on", () -> ended.isDone() || acknowledged.get() >= goal);
            assertThat(ended).isNotDone();
        }

        void stop() {
            stopped = true;
            ended.join();
        }

        void assertAllKept(KvClient client) {
            for (int n = 0; n < acknowledged.get(); n++) {
                assertThat(client.get(name + "-" + n)).contains("value " + n);
            }
            assertThat(client.get(name + "-last")).contains("value " + (acknowledged.get() - 1));
        }
    }

    @Test
    void keepsEveryAcknowledgedWriteThroughKillsAMoveAndACleanStop(
            @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws IOException {
        int[] all = IntStream.rangeClosed(1, BROKERS).toArray();
        try (var cluster = new KvCluster(directory, false);
                var reader = new KvClient(cluster.brokers, TOPIC, null)) {
            cluster.start(all);
            cluster.admin
                    .blocking()
                    .createTopic(CreateTopic.newBuilder()
                            .setName(TOPIC)
                            .setPartitions(4)
                            .setReplicationFactor(3)
                            .putConfigs("min.insync.replicas", "2")
                            .build());
            List<Writer> writers = List.of(new Writer("first", cluster), new Writer("second", cluster));
            writers.forEach(Writer::awaitProgress);

            for (int id : all) {
                awaitAllInSync(cluster);
                cluster.kill(id);
                writers.forEach(Writer::awaitProgress);
                cluster.start(id);
            }

            int oldLeader = cluster.partitions(TOPIC).get(0).getLeader();
            moveToTheOtherBrokers(cluster, oldLeader);
            writers.forEach(Writer::awaitProgress);
            writers.forEach(Writer::stop);

            awaitAllInSync(cluster);
            IntStream.of(all).forEach(cluster::stop);
            cluster.start(all);
            writers.forEach(writer -> writer.assertAllKept(reader));
            assertThat(reader.get("never written")).isEmpty();
        }
    }

    @Test
    void underTlsAReaderMayGetButNeitherPutNorReplicate(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
            throws IOException {
        try (var cluster = new KvCluster(directory, true)) {
            cluster.start(1, 2);
            var admin = cluster.admin.blocking();
            admin.createTopic(CreateTopic.newBuilder()
                    .setName(TOPIC)
                    .setPartitions(1)
                    .setReplicationFactor(2)
                    .build());
            Acl mayRead = Acl.newBuilder()
                    .setResourceType(Acl.ResourceType.TOPIC)
                    .setName(TOPIC)
                    .setPattern(Acl.Pattern.LITERAL)
                    .setPrincipal("User:reader")
                    .setHost("*")
                    .setOperation(Acl.Operation.READ)
                    .setPermission(Acl.Permission.ALLOW)
                    .build();
            admin.awaitBrokers(admin.addAcls(List.of(mayRead)).getOffset());
            Tls tls = cluster.issue("reader", Role.USER);
            try (var writer = new KvClient(cluster.brokers, TOPIC, cluster.issue("writer", Role.ADMIN));
                    var reader = new KvClient(cluster.brokers, TOPIC, tls);
                    var channels = new Channels(tls)) {
                writer.put("key", "kept");
                assertThatThrownBy(() -> reader.put("key", "lost")).hasMessageContaining("needs WRITE");
                var stub = KvGrpc.newBlockingStub(
                        channels.to(cluster.brokers.get(0).toString()));
                assertThatThrownBy(() -> stub.replicate(Update.getDefaultInstance()))
                        .hasMessageContaining("Only brokers");
                assertThat(reader.get("key")).contains("kept");
            }
        }
    }

    /** Takes partition 0 from its leader, and gives it to the one broker that has not had it. */
    private static void moveToTheOtherBrokers(KvCluster cluster, int oldLeader) {
        List<Integer> target = IntStream.rangeClosed(1, BROKERS)
                .filter(id -> id != oldLeader)
                .boxed()
                .toList();
        cluster.admin
                .reassign(ReassignPartition.newBuilder()
                        .setTopic(TOPIC)
                        .setTarget(Replicas.newBuilder().addAllBrokers(target))
                        .build())
                .join();
        await(
                "the move ends",
                () -> cluster.partitions(TOPIC).get(0).getReplicasList().equals(target));
    }

    private static void awaitAllInSync(KvCluster cluster) {
        await(
                "all are in sync",
                () -> cluster.partitions(TOPIC).stream().allMatch(partition -> partition.getIsrCount() == 3));
    }
}
