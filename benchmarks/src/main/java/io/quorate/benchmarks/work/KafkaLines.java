package io.quorate.benchmarks.work;

import com.google.common.base.Joiner;
import com.google.common.math.Quantiles;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.report.Notes;
import io.quorate.transport.Address;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/** The lines with three of Kafka's own brokers, on either kind of controller. */
public final class KafkaLines {
    /** Apart from the controllers' ids on both kinds. */
    private static final int FIRST_ID = 11;

    private final ControlPlane cluster;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;

    private KafkaLines(ControlPlane cluster, List<Address> brokers) {
        // The clients' usual back-off of 100 ms would be most of what is measured.
        Map<String, Object> config = Map.of(
                "bootstrap.servers",
                Joiner.on(',').join(brokers),
                "retry.backoff.ms",
                1,
                "retry.backoff.max.ms",
                2,
                "linger.ms",
                0);
        this.cluster = cluster;
        this.admin = cluster.own(Admin.create(config));
        this.producer = cluster.own(new KafkaProducer<>(config, new StringSerializer(), new StringSerializer()));
    }

    public static void measure(ControlPlane cluster, Settings settings, Notes notes) throws Exception {
        cluster.start();
        List<Address> brokers = Workspace.freeAddresses(ControlPlane.REPLICAS);
        for (Address address : brokers) {
            start(cluster, FIRST_ID + brokers.indexOf(address), address);
        }
        var lines = new KafkaLines(cluster, brokers);
        Time.until(
                "the brokers are up",
                200,
                () -> Time.await(lines.admin.describeCluster().nodes()).size() == brokers.size());

        lines.repeatFor(settings.warmup);
        notes.add(Line.FIRST_MESSAGE, Quantiles.median().compute(lines.repeatFor(settings.duration)));

        cluster.server(cluster.awaitLeader()).kill();
        notes.add(Line.FIRST_MESSAGE_AFTER_KILL, Time.millis(lines::createAndSend));
    }

    private static void start(ControlPlane cluster, int id, Address address) throws Exception {
        Workspace workspace = cluster.workspace;
        Path logs = Files.createDirectory(workspace.data("kafka-" + id));
        Files.write(
                logs.resolve("meta.properties"),
                List.of("version=1", "node.id=" + id, "cluster.id=" + cluster.clusterId()));
        Path config = Files.write(
                workspace.data("kafka-" + id + ".properties"),
                List.of(
                        "process.roles=broker",
                        "node.id=" + id,
                        "listeners=PLAINTEXT://" + address,
                        "controller.listener.names=CONTROLLER",
                        "controller.quorum.voters=" + cluster.kafkaVoters(),
                        "auto.create.topics.enable=false",
                        "log.dirs=" + logs));
        workspace.start("kafka-" + id, workspace.java(Layout.library("kafka"), "kafka.Kafka", config.toString()));
    }

    private List<Double> repeatFor(Duration time) throws Exception {
        var millis = new ArrayList<Double>();
        for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
            millis.add(Time.millis(this::createAndSend));
        }
        return millis;
    }

    private void createAndSend() throws Exception {
        String topic = cluster.nextTopic();
        Time.await(admin.createTopics(List.of(new NewTopic(topic, 1, (short) ControlPlane.REPLICAS)))
                .all());
        Time.await(producer.send(new ProducerRecord<>(topic, "first")));
    }
}
