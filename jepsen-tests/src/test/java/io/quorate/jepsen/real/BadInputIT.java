package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.QuorumStatus;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BadInputIT extends ClusterTest {
    @Test
    void aBadRequestGetsAClearErrorAndChangesNothing() {
        start(1);
        cluster.startBrokers(1);
        cluster.ask("topic create my.orders").succeeds();
        long offset = cluster.status().getOffset();

        cluster.ask("topic create", "bad name\u001b[31m").fails(1, "INVALID_TOPIC_EXCEPTION", "\\u001b");
        cluster.ask("topic create my_orders").fails(1, "INVALID_TOPIC_EXCEPTION", "my.orders");
        cluster.ask("topic create my.orders").fails(1, "TOPIC_ALREADY_EXISTS");
        cluster.ask("topic create t --partitions 0").fails(1, "INVALID_PARTITIONS");
        cluster.ask("topic create t --partitions 2000000000").fails(1, "POLICY_VIOLATION");
        cluster.ask("topic create t --partitions many").fails(2, "--partitions", "many");
        cluster.ask("topic create t --replication-factor 3").fails(1, "INVALID_REPLICATION_FACTOR");
        cluster.ask("topic create t --partitons 3").fails(2, "--partitions");
        cluster.ask("topic describe nothing").fails(1, "UNKNOWN_TOPIC_OR_PARTITION");
        cluster.ask("topic delete my.orders").fails(2, "--yes");
        cluster.ask("config set topic my.orders retention.m=1").fails(1, "INVALID_CONFIG", "retention.ms");
        cluster.ask("config set topic my.orders retention.ms=1 segment.ms=soon").fails(1, "INVALID_CONFIG", "soon");
        cluster.ask("quorum transfer 9").fails(1, "VOTER_NOT_FOUND");
        cluster.ask("topic list --quorum nowhere").fails(2, "HOST:PORT");
        Address unused = Ports.next();
        cluster.ask("topic list --timeout 3s --quorum", unused).fails(3, "QUORUM_UNAVAILABLE", unused.toString());
        cluster.ask("topic list --timeout 3s --quorum", cluster.brokerAddress(1))
                .fails(3, "another kind of server");
        cluster.ask("metadata --broker", cluster.controllerAddress(1)).fails(3, "another kind of server");

        assertThat(cluster.status().getOffset()).isEqualTo(offset);
    }

    @Test
    void aControllerThatCannotWorkSaysWhyAndHarmsNoOther() throws IOException {
        start(3, "--cluster-id", "orders");
        cluster.ask("config set cluster app.kept=yes").succeeds();
        int idle = cluster.anyFollower();
        int busy = cluster.leader();
        cluster.controller(idle).close();
        QuorumStatus before = cluster.status();
        Path fresh = directory.resolve("fresh");
        String alone = idle + "@" + cluster.controllerAddress(idle);

        controller(1, "1@" + Ports.next() + ",2@" + Ports.next(), fresh).fails(2, "1, 3, 5 or 7");
        controller(4, cluster.voters(), fresh).fails(2, "not among the voters");
        controller(
                        idle,
                        cluster.voters(),
                        fresh,
                        "--listen",
                        "0.0.0.0:" + Ports.next().port())
                .fails(2, "--insecure");
        Path config = Files.writeString(directory.resolve("node.properties"), "data-dri=/tmp\n");
        cluster.run("run", "controller", "--config", config).fails(2, "data-dri", "data-dir");
        assertThat(fresh).doesNotExist();

        controller(busy, cluster.voters(), directory.resolve("second"))
                .fails(2, cluster.controllerAddress(busy).toString());
        controller(busy, cluster.voters(), cluster.dataDir(busy)).fails(2, "in use");
        controller(busy, cluster.voters(), cluster.dataDir(idle)).fails(2, "belongs to node " + idle);
        controller(idle, alone, cluster.dataDir(idle)).fails(2, "--voters " + cluster.voters());
        controller(idle, cluster.voters(), cluster.dataDir(idle), "--cluster-id", "other")
                .fails(2, "'orders'");
        controller(idle, cluster.voters(), fresh, "--cluster-id", "other").fails(2, "'orders'");

        cluster.startControllers();
        assertThat(cluster.status().getMembers(idle - 1).getRole()).isNotEqualTo(QuorumStatus.Member.Role.LEARNER);
        assertThat(cluster.status().getOffset()).isEqualTo(before.getOffset());
    }

    @Test
    void m6ABrokerThatCannotWorkSaysWhyAndHarmsNoOther() throws IOException {
        start(1);
        cluster.startBrokers(1, 2);
        cluster.broker(2).signal("TERM");
        cluster.broker(2).succeeds();
        long offset = cluster.status().getOffset();

        cluster.ask("run broker --id 1 --listen", Ports.next()).fails(2, "DUPLICATE_BROKER_REGISTRATION");
        cluster.ask("run broker --id 3 --insecure --listen 0.0.0.0:"
                        + Ports.next().port())
                .fails(2, "--advertise");
        cluster.ask("run broker --id 3 --listen", Ports.next(), "--data-dir", directory.resolve("broker-2"))
                .fails(2, "belongs to broker 2");
        try (var stranger = new Cluster(Files.createDirectory(directory.resolve("stranger")), 1)) {
            stranger.startControllers();
            stranger.ask("run broker --id 2 --listen", Ports.next(), "--data-dir", directory.resolve("broker-2"))
                    .fails(2, cluster.status().getClusterId());
            assertThat(stranger.view().getBrokersList()).isEmpty();
        }

        assertThat(cluster.status().getOffset()).isEqualTo(offset);
    }

    private Command controller(int id, String voters, Path dataDir, String... more) {
        return cluster.run(Stream.concat(
                        Stream.of("run", "controller", "--id", id, "--voters", voters, "--data-dir", dataDir),
                        Stream.of(more))
                .toArray());
    }
}
