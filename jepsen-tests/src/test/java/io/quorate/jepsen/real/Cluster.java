package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.client.BlockingClient;
import io.quorate.client.BrokerClient;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Controllers and brokers as separate processes, run and queried as an operator would. */
final class Cluster implements AutoCloseable {
    /** Far above what anything takes: these tests are about outcomes, and not about speed. */
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private final Path directory;
    private final SortedMap<Integer, Address> controllerAddresses = new TreeMap<>();
    private final SortedMap<Integer, Address> brokerAddresses = new TreeMap<>();
    private final Map<Integer, Command> controllers = new TreeMap<>();
    private final Map<Integer, Command> brokers = new TreeMap<>();
    private final Map<Integer, Integer> disksReplaced = new TreeMap<>();
    private final List<Command> started = new ArrayList<>();
    private final List<String> controllerOptions;
    final QuorateClient client;
    final BlockingClient admin;

    /** Further options, by node id. */
    IntFunction<List<Object>> controllerExtras = id -> List.of();

    IntFunction<List<Object>> brokerExtras = id -> List.of();
    IntFunction<String> controllerJvmOptions = id -> "";

    Cluster(Path directory, int size, String... controllerOptions) {
        this(directory, size, UnaryOperator.identity(), controllerOptions);
    }

    Cluster(Path directory, int size, UnaryOperator<QuorateClient.Builder> clientOptions, String... controllerOptions) {
        this.directory = directory;
        this.controllerOptions = List.of(controllerOptions);
        IntStream.rangeClosed(1, size).forEach(id -> controllerAddresses.put(id, Ports.next()));
        client = clientOptions
                .apply(QuorateClient.builder(List.copyOf(controllerAddresses.values())))
                .timeout(PATIENCE)
                .build();
        admin = client.blocking();
    }

    static void eventually(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .ignoreExceptionsInstanceOf(QuorateException.class)
                .untilAsserted(assertion);
    }

    Set<Integer> controllerIds() {
        return controllerAddresses.keySet();
    }

    List<Integer> runningControllers() {
        return controllerIds().stream().filter(id -> controller(id).isRunning()).toList();
    }

    List<Integer> runningBrokers() {
        return brokers.keySet().stream().filter(id -> broker(id).isRunning()).toList();
    }

    Address controllerAddress(int id) {
        return controllerAddresses.get(id);
    }

    Address brokerAddress(int id) {
        return brokerAddresses.computeIfAbsent(id, unplaced -> Ports.next());
    }

    Command controller(int id) {
        return controllers.get(id);
    }

    Command broker(int id) {
        return brokers.get(id);
    }

    Path dataDir(int controllerId) {
        return directory.resolve(
                "controller-" + controllerId + "-new".repeat(disksReplaced.getOrDefault(controllerId, 0)));
    }

    String voters() {
        return controllerIds().stream()
                .map(id -> id + "@" + controllerAddress(id))
                .collect(Collectors.joining(","));
    }

    String quorum() {
        return controllerAddresses.values().stream().map(Address::toString).collect(Collectors.joining(","));
    }

    void startController(int id) {
        controllers.put(id, runController(id, dataDir(id), "--voters", voters()));
    }

    Command runController(int id, Path dataDir, Object... placement) {
        var arguments = new ArrayList<Object>(List.of("run", "controller", "--id", id, "--data-dir", dataDir));
        arguments.addAll(List.of(placement));
        arguments.addAll(controllerOptions);
        arguments.addAll(controllerExtras.apply(id));
        String options = controllerJvmOptions.apply(id);
        if (options.isEmpty()) {
            return run(arguments.toArray());
        }
        arguments.addAll(0, List.of("JDK_JAVA_OPTIONS=" + options, Command.LAUNCHER));
        return runProgram("env", arguments.toArray());
    }

    /** Starts a controller that is to be added, on a new address and a new disk, and returns what {@code --add} takes. */
    String join(int id) {
        String contacts = quorum();
        controllerAddresses.put(id, Ports.next());
        disksReplaced.merge(id, 1, Integer::sum);
        controllers.put(id, runController(id, dataDir(id), "--join", contacts, "--listen", controllerAddress(id)));
        return id + "@" + controllerAddress(id);
    }

    /** Stops a controller and starts it on a new address, with the same disk. Returns what {@code --add} takes. */
    String move(int id) {
        controller(id).close();
        controllerAddresses.put(id, Ports.next());
        startController(id);
        return id + "@" + controllerAddress(id);
    }

    /** Takes a controller that has been removed out of {@link #voters} and {@link #quorum}. */
    void forget(int id) {
        controllerAddresses.remove(id);
    }

    /** Waits until the leader is in touch with every controller, and all are voters. */
    void awaitVoters() {
        eventually(() -> assertThat(status().getMembersList().stream()
                        .filter(member -> member.getReachable() && member.getRole() != QuorumStatus.Member.Role.LEARNER)
                        .map(member -> member.getId() + "@" + member.getAddress())
                        .collect(Collectors.joining(",")))
                .isEqualTo(voters()));
    }

    /** Starts those that are not running, and waits until the leader is in touch with all. */
    void startControllers() {
        controllerIds().stream()
                .filter(id -> !controllers.containsKey(id) || !controller(id).isRunning())
                .forEach(this::startController);
        eventually(() -> assertThat(status().getMembersList()).allMatch(QuorumStatus.Member::getReachable));
    }

    void startBroker(int id) {
        var arguments = new ArrayList<Object>(List.of(
                "run",
                "broker",
                "--id",
                id,
                "--listen",
                brokerAddress(id),
                "--quorum",
                quorum(),
                "--rack",
                "rack-" + id % 3,
                "--data-dir",
                directory.resolve("broker-" + id)));
        arguments.addAll(brokerExtras.apply(id));
        brokers.put(id, run(arguments.toArray()));
    }

    /** Starts brokers, dealt over three racks, and waits until all of them are active. */
    void startBrokers(int... ids) {
        Arrays.stream(ids).forEach(this::startBroker);
        for (int id : ids) {
            eventually(() -> assertThat(cacheOf(id).getBrokersList())
                    .anyMatch(broker -> broker.getId() == id && broker.getState() == BrokerInfo.State.ACTIVE));
        }
    }

    QuorumStatus status() {
        return admin.describeQuorum(Freshness.LINEARIZABLE);
    }

    int leader() {
        return status().getLeaderId();
    }

    int anyFollower() {
        int leader = leader();
        return runningControllers().stream()
                .filter(id -> id != leader)
                .findFirst()
                .orElseThrow();
    }

    ClusterMetadata view() {
        return admin.describeCluster(List.of(), Freshness.LINEARIZABLE);
    }

    ClusterMetadata cacheOf(int brokerId) {
        return BrokerClient.describe(brokerAddress(brokerId), List.of(), PATIENCE).toBuilder()
                .clearAgeMs()
                .build();
    }

    /** Waits until the quorum's view passes the check and every running broker's cache equals it. */
    @CanIgnoreReturnValue
    ClusterMetadata awaitEverywhere(String what, Predicate<ClusterMetadata> check) {
        var agreed = new AtomicReference<ClusterMetadata>();
        eventually(() -> {
            agreed.set(view());
            assertThat(check.test(agreed.get())).as(what).isTrue();
            for (int id : runningBrokers()) {
                assertThat(cacheOf(id).equals(agreed.get()))
                        .as("broker %d's cache equals the quorum's view", id)
                        .isTrue();
            }
        });
        return agreed.get();
    }

    /** Starts a client command, on all controllers unless the words name some. */
    Command ask(String words, Object... more) {
        var arguments = new ArrayList<Object>(Splitter.on(' ').splitToList(words));
        arguments.addAll(List.of(more));
        if (!arguments.contains("--quorum") && !arguments.contains("--broker")) {
            arguments.addAll(List.of("--quorum", quorum()));
        }
        return run(arguments.toArray());
    }

    Command run(Object... arguments) {
        return runProgram(Command.LAUNCHER, arguments);
    }

    Command runProgram(String program, Object... arguments) {
        var command = new Command(
                directory,
                program,
                Arrays.stream(arguments).map(String::valueOf).toList());
        started.add(command);
        return command;
    }

    @Override
    public void close() {
        client.close();
        started.forEach(Command::close);
    }
}
