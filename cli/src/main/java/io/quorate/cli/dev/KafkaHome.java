package io.quorate.cli.dev;

import com.google.common.base.Joiner;
import io.quorate.cli.console.CommandFailure;
import io.quorate.transport.Address;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** An installation of Apache Kafka, and how to run its brokers on a local cluster. */
record KafkaHome(Path jars) {
    /** Takes an unpacked Kafka, or a folder of its jars. */
    static KafkaHome at(Path home) {
        Path jars = (Files.isDirectory(home.resolve("libs")) ? home.resolve("libs") : home).toAbsolutePath();
        try (DirectoryStream<Path> server = Files.newDirectoryStream(jars, "kafka_2.*.jar")) {
            if (server.iterator().hasNext()) {
                return new KafkaHome(jars);
            }
        } catch (IOException e) {
            throw CommandFailure.configuration(
                    "Cannot read " + jars + " (" + e + "). Give --kafka an unpacked Kafka 4.");
        }
        throw CommandFailure.configuration(
                jars + " has no kafka_2.13 jar. Give --kafka an unpacked Kafka 4, or a folder of its jars.");
    }

    Child startBroker(int id, Address address, Layout layout, String clusterId, Path directory) {
        String name = "broker-" + id;
        Path config = directory.resolve(name + ".properties");
        Path data = directory.resolve(name);
        try {
            store(config, configOf(id, address, layout, data));
            // All that Kafka's own formatting does for a broker, without a JVM of its own.
            Path identity = Files.createDirectories(data).resolve("meta.properties");
            if (Files.notExists(identity)) {
                store(identity, Map.of("version", "1", "cluster.id", clusterId, "node.id", Integer.toString(id)));
            }
        } catch (IOException e) {
            throw CommandFailure.configuration(
                    "Cannot set up " + name + " (" + e + "). Give --data-dir a directory that can be written.");
        }
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Child.ofOther(
                name,
                address,
                directory,
                List.of(java, "-Xmx512m", "-Dlog4j2.level=INFO", "-cp", jars + "/*", "kafka.Kafka", config.toString()));
    }

    private static Map<String, String> configOf(int id, Address address, Layout layout, Path data) {
        var config = new HashMap<>(Map.of(
                "process.roles",
                "broker",
                "node.id",
                Integer.toString(id),
                "listeners",
                "PLAINTEXT://" + address,
                "controller.listener.names",
                "CONTROLLER",
                "controller.quorum.bootstrap.servers",
                Joiner.on(',').join(layout.kafkaListeners().values()),
                "log.dirs",
                data.toString()));
        int brokers = layout.brokers().size();
        for (String internal : List.of("offsets.topic", "transaction.state.log", "share.coordinator.state.topic")) {
            config.put(internal + ".replication.factor", Integer.toString(Math.min(3, brokers)));
        }
        for (String internal : List.of("transaction.state.log", "share.coordinator.state.topic")) {
            config.put(internal + ".min.isr", brokers >= 3 ? "2" : "1");
        }
        return config;
    }

    private static void store(Path file, Map<String, String> values) throws IOException {
        var properties = new Properties();
        properties.putAll(values);
        try (OutputStream out = Files.newOutputStream(file)) {
            properties.store(out, null);
        }
    }
}
