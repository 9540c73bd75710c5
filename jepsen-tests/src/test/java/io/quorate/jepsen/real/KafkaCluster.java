package io.quorate.jepsen.real;

import static com.google.common.base.Verify.verify;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import io.quorate.jepsen.chaos.Network;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.TopicInfo;
import io.quorate.transport.Address;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** Three controllers and Apache Kafka's brokers, as separate processes. */
final class KafkaCluster implements AutoCloseable {
    static final List<Integer> BROKERS = List.of(101, 102, 103);

    /** {@code -Dkafka.jars=DIR} runs another release. */
    private static final String CLASS_PATH = System.getProperty("kafka.jars") == null
            ? System.getProperty("java.class.path")
            : System.getProperty("kafka.jars") + "/*";

    private static final Pattern FAULT = Pattern.compile("(?i)metadata (loading|publishing) fault|fatal");

    final Cluster quorum;
    final Admin admin;
    private final Path directory;
    private final Network peers = new Network();
    private final Map<Integer, Address> listeners = new TreeMap<>();
    private final Map<Integer, Command> brokers = new TreeMap<>();
    private final List<Command> everStarted = new ArrayList<>();

    KafkaCluster(Path directory) {
        this.directory = directory;
        quorum = new Cluster(directory, 3);
        quorum.controllerJvmOptions = id -> {
            peers.admit("controller-" + id, quorum.controllerAddress(id));
            return peers.jvmOptionsFor("controller-" + id);
        };
        quorum.controllerExtras = id -> List.of("--kafka-listen", listener(id));
        quorum.startControllers();
        admin = Admin.create(client("default.api.timeout.ms", Cluster.PATIENCE.toMillis()));
    }

    Address listener(int controllerId) {
        return listeners.computeIfAbsent(controllerId, id -> Ports.next());
    }

    String controllers() {
        return quorum.controllerIds().stream()
                .map(id -> listener(id).toString())
                .collect(joining(","));
    }

    String bootstrapServers() {
        return BROKERS.stream().map(id -> quorum.brokerAddress(id).toString()).collect(joining(","));
    }

    /** A client's config, with more keys and values. */
    Properties client(Object... more) {
        var config = new Properties();
        config.put("bootstrap.servers", bootstrapServers());
        for (int i = 0; i < more.length; i += 2) {
            config.put(more[i], more[i + 1].toString());
        }
        return config;
    }

    KafkaProducer<String, String> producer(Object... config) {
        return new KafkaProducer<>(client(config), new StringSerializer(), new StringSerializer());
    }

    KafkaConsumer<String, String> consumer(Object... more) {
        Properties config = client(more);
        config.put("auto.offset.reset", "earliest");
        return new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer());
    }

    /** Cuts a controller off from the others, and from nobody else. */
    Network.Cut isolate(int id) {
        Set<Network.Path> paths = new HashSet<>();
        for (int other : quorum.controllerIds()) {
            paths.add(new Network.Path("controller-" + id, "controller-" + other));
            paths.add(new Network.Path("controller-" + other, "controller-" + id));
        }
        return peers.cut(paths);
    }

    Path logDirectory(int brokerId, int disk) {
        return directory.resolve("broker-" + brokerId + "-" + disk);
    }

    Command broker(int id) {
        return brokers.get(id);
    }

    /** Starts them, and waits until they are active. */
    void startBrokers(List<Integer> ids) {
        long before = quorum.status().getOffset();
        ids.forEach(this::startBroker);
        Cluster.eventually(() -> {
            ids.forEach(id -> verify(
                    broker(id).isRunning(),
                    "broker %s has exited: %s",
                    id,
                    broker(id).stderr()));
            assertThat(quorum.view().getBrokersList().stream()
                            .filter(broker ->
                                    broker.getState() == BrokerInfo.State.ACTIVE && broker.getEpoch() > before)
                            .map(BrokerInfo::getId))
                    .containsAll(ids);
        });
    }

    /** The first broker names the voters, and the others only bootstrap from them. The last of the three has two disks. */
    private void startBroker(int id) {
        List<Path> disks = IntStream.range(0, id == BROKERS.get(2) ? 2 : 1)
                .mapToObj(disk -> logDirectory(id, disk))
                .toList();
        Path config = directory.resolve("broker-" + id + ".properties");
        try {
            for (Path disk : disks) {
                if (Files.notExists(disk)) {
                    Files.write(
                            Files.createDirectory(disk).resolve("meta.properties"),
                            List.of(
                                    "version=1",
                                    "node.id=" + id,
                                    "cluster.id=" + quorum.status().getClusterId()));
                }
            }
            Files.write(
                    config,
                    List.of(
                            "process.roles=broker",
                            "node.id=" + id,
                            "listeners=PLAINTEXT://" + quorum.brokerAddress(id),
                            "controller.listener.names=CONTROLLER",
                            id == BROKERS.get(0)
                                    ? "controller.quorum.voters="
                                            + quorum.controllerIds().stream()
                                                    .map(voter -> voter + "@" + listener(voter))
                                                    .collect(joining(","))
                                    : "controller.quorum.bootstrap.servers=" + controllers(),
                            "log.dirs=" + Joiner.on(',').join(disks),
                            "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
                            "allow.everyone.if.no.acl.found=true",
                            "offsets.topic.num.partitions=2",
                            "transaction.state.log.num.partitions=2",
                            "group.initial.rebalance.delay.ms=0",
                            "log.cleaner.dedupe.buffer.size=4000000",
                            "metadata.log.max.record.bytes.between.snapshots=4096"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        brokers.put(id, java(directory, "kafka.Kafka", config));
        everStarted.add(broker(id));
    }

    /** Runs one of Kafka's programs. */
    static Command java(Path outputDirectory, String mainClass, Object... arguments) {
        var words = new ArrayList<>(
                List.of("-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", CLASS_PATH, mainClass));
        Stream.of(arguments).forEach(argument -> words.add(argument.toString()));
        return new Command(
                outputDirectory,
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                words);
    }

    void createTopic(String name, int partitions) throws Exception {
        admin.createTopics(
                        List.of(new NewTopic(name, partitions, (short) 3).configs(Map.of("min.insync.replicas", "2"))))
                .all()
                .get();
        quorum.admin.awaitBrokers(quorum.status().getOffset());
    }

    void awaitAllInSync() {
        Cluster.eventually(() -> assertThat(quorum.view().getTopicsList())
                .flatMap(TopicInfo::getPartitionsList)
                .allSatisfy(partition ->
                        assertThat(partition.getIsrList()).hasSameElementsAs(partition.getReplicasList())));
    }

    /** A broker skips a record that it cannot replay, and says so only in its log. */
    void assertNoBrokerLoggedAFault() {
        assertThat(everStarted.stream().flatMap(broker -> (broker.stderr() + broker.stdout()).lines()))
                .noneMatch(FAULT.asPredicate());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        everStarted.forEach(Command::close);
        quorum.close();
        peers.close();
    }
}
