package io.quorate.jepsen.real;

import static com.google.common.base.Verify.verify;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.quorate.proto.log.Sweep;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.BrokerRegistrationResponse;
import org.apache.kafka.image.MetadataImage;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Sends the same requests to a KRaft controller and to Quorate, and compares the errors and the metadata that brokers would hold. */
class KafkaDifferentialIT {
    private static final long SEED = Long.getLong("seed", 1);
    private static final int REQUESTS = Integer.getInteger("requests", 400);

    @TempDir
    Path directory;

    private static final class Side {
        final KafkaSocket socket;
        final KafkaReplica replica;
        final KafkaRequests requests = new KafkaRequests(SEED);

        Side(KafkaSocket socket) throws IOException {
            this.socket = socket;
            this.replica = new KafkaReplica(socket);
            for (int id : KafkaRequests.BROKERS) {
                var registered = (BrokerRegistrationResponse)
                        socket.call(KafkaSocket.registration(BridgedNode.CLUSTER_ID, id, 1));
                assertThat(registered.errorCounts()).containsOnlyKeys(Errors.NONE);
                socket.call(new BrokerHeartbeatRequestData()
                        .setBrokerId(id)
                        .setBrokerEpoch(registered.data().brokerEpoch())
                        .setCurrentMetadataOffset(Long.MAX_VALUE / 2));
            }
        }
    }

    @Test
    void theSameRequestsGetTheSameErrorsAndLeaveTheSameMetadata() throws IOException {
        Address kraftAddress = Ports.next();
        try (Command kraft = startKraft(kraftAddress);
                var node = new BridgedNode(directory.resolve("quorate"), null, null)) {
            awaitLeader(kraft, kraftAddress);
            try (var toKraft = new KafkaSocket(kraftAddress, null);
                    var toQuorate = new KafkaSocket(node.address, null)) {
                compare(new Side(toKraft), new Side(toQuorate), node);
            }
        }
    }

    private static void compare(Side kraft, Side quorate, BridgedNode node) throws IOException {
        Set<Errors> seen = EnumSet.noneOf(Errors.class);
        List<String> differences = new ArrayList<>();
        for (int step = 0; step < REQUESTS; step++) {
            MetadataImage before = kraft.replica.caughtUp();
            ApiMessage request = kraft.requests.next(before);
            AbstractResponse expected = kraft.socket.call(request);
            AbstractResponse actual = quorate.socket.call(quorate.requests.next(quorate.replica.caughtUp()));
            while (node.image().brokers().stream().anyMatch(broker -> broker.sweep() != Sweep.NO_SWEEP)) {
                Thread.onSpinWait();
            }
            String what = "request %d of seed %d, %s".formatted(step, SEED, request);
            if (!actual.errorCounts().equals(expected.errorCounts())) {
                differences.add("%s: Kafka says %s, and Quorate %s".formatted(what, expected.data(), actual.data()));
            }
            SortedSet<String> theirs = describe(kraft.replica.caughtUp());
            SortedSet<String> ours = describe(quorate.replica.caughtUp());
            if (!ours.equals(theirs)) {
                differences.add("%s:%nwas %s%nKafka has %s%nQuorate has %s"
                        .formatted(
                                what,
                                Sets.difference(describe(before), Sets.intersection(ours, theirs)),
                                Sets.difference(theirs, ours),
                                Sets.difference(ours, theirs)));
                break;
            }
            if (step % 100 == 99) {
                assertThat(describe(new KafkaReplica(quorate.socket).caughtUp()))
                        .as("a snapshot after %s", what)
                        .isEqualTo(describe(quorate.replica.caughtUp()));
            }
            seen.addAll(expected.errorCounts().keySet());
        }
        assertThat(String.join("\n", differences)).isEmpty();
        assertThat(seen).hasSizeGreaterThan(15);
    }

    /** All but what each controller draws for itself: the ids of topics and ACLs, and brokers' epochs. */
    private static SortedSet<String> describe(MetadataImage image) {
        var facts = new TreeSet<String>();
        facts.add(image.features().metadataVersion() + " "
                + new TreeMap<>(image.features().finalizedVersions()));
        facts.add("next producer id " + image.producerIds().nextProducerId());
        image.cluster()
                .brokers()
                .forEach((id, broker) -> facts.add("broker "
                        + List.of(
                                id,
                                broker.fenced(),
                                broker.inControlledShutdown(),
                                broker.listeners(),
                                broker.directories())));
        image.topics()
                .topicsByName()
                .forEach((name, topic) -> topic.partitions().forEach((index, partition) -> {
                    // It is a set.
                    Arrays.sort(partition.elr);
                    facts.add(name + "-" + index + " " + partition);
                }));
        image.configs()
                .resourceData()
                .forEach((resource, configs) ->
                        configs.data().forEach((key, value) -> facts.add(resource + " " + key + "=" + value)));
        image.acls().acls().values().forEach(acl -> facts.add(acl.toString()));
        image.clientQuotas()
                .entities()
                .forEach((entity, quotas) -> quotas.quotas()
                        .forEach((key, value) -> facts.add(new TreeMap<>(entity.entries()) + " " + key + "=" + value)));
        image.scram()
                .mechanisms()
                .forEach((mechanism, users) -> users.forEach((user, keys) -> facts.add(List.of(
                                mechanism,
                                user,
                                keys.iterations(),
                                Arrays.toString(keys.storedKey()),
                                Arrays.toString(keys.serverKey()))
                        .toString())));
        return facts;
    }

    private Command startKraft(Address address) throws IOException {
        Path config = Files.write(
                directory.resolve("kraft.properties"),
                List.of(
                        "process.roles=controller",
                        "node.id=1",
                        "controller.quorum.voters=1@" + address,
                        "controller.listener.names=CONTROLLER",
                        "listeners=CONTROLLER://" + address,
                        "log.dirs=" + directory.resolve("kraft"),
                        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                        "super.users=User:ANONYMOUS",
                        "controller.quorum.append.linger.ms=0",
                        "metadata.max.idle.interval.ms=0",
                        "auto.leader.rebalance.enable=false",
                        "broker.session.timeout.ms=3600000"));
        KafkaCluster.java(
                        directory,
                        "kafka.tools.StorageTool",
                        "format",
                        "--cluster-id",
                        BridgedNode.CLUSTER_ID,
                        "--config",
                        config)
                .succeeds();
        return KafkaCluster.java(directory, "kafka.Kafka", config);
    }

    private static void awaitLeader(Command kraft, Address address) {
        Awaitility.await()
                .atMost(Cluster.PATIENCE)
                .ignoreExceptionsInstanceOf(IOException.class)
                .untilAsserted(() -> {
                    verify(kraft.isRunning(), "KRaft has exited: %s", kraft.stderr());
                    try (var socket = new KafkaSocket(address, null)) {
                        assertThat(socket.call(new AllocateProducerIdsRequestData())
                                        .errorCounts())
                                .containsOnlyKeys(Errors.STALE_BROKER_EPOCH);
                    }
                });
    }
}
