package io.quorate.jepsen.chaos;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Joiner;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The nodes of a run, and which of them some fault has in hand. */
final class Fleet implements AutoCloseable {
    /** The least retention that there is, and timers short enough to fire during a fault. */
    private static final List<String> CONTROLLER_OPTIONS =
            List.of("--log-retention-size=64KiB", "--session-timeout=3s", "--verify-interval=5s");

    final List<Node> brokers;

    private final Path directory;
    private final Network network;
    private final List<Node> controllersEver = new CopyOnWriteArrayList<>();
    private final Set<Node> claimed = new HashSet<>();
    private volatile List<Node> voters;

    Fleet(Path directory, Network network, int size) {
        this.directory = directory;
        this.network = network;
        this.voters = Stream.generate(this::newController).limit(size).toList();
        this.brokers = IntStream.rangeClosed(1, 3)
                .mapToObj(id -> new Node("broker", id, directory, network))
                .toList();
        // A frozen node cannot see its input end.
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    Node newController() {
        var node = new Node("controller", controllersEver.size() + 1, directory, network);
        controllersEver.add(node);
        return node;
    }

    /** With those that have left, and those that are yet to vote. */
    List<Node> controllersEver() {
        return controllersEver;
    }

    List<Node> all() {
        return Stream.concat(controllersEver.stream(), brokers.stream()).toList();
    }

    List<Node> voters() {
        return voters;
    }

    synchronized void setVoters(List<Node> next) {
        voters = List.copyOf(next);
        notifyAll();
    }

    List<Address> addresses() {
        return voters.stream().map(voter -> voter.address).toList();
    }

    /** As {@code --voters} takes them. */
    String voterList() {
        return voters.stream().map(voter -> voter.id + "@" + voter.address).collect(joining(","));
    }

    void launch(Node node) {
        String quorum = Joiner.on(',').join(addresses());
        if (brokers.contains(node)) {
            node.launch(List.of("--quorum=" + quorum, "--rack=rack-" + node.id % 2));
        } else {
            var options = new ArrayList<>(CONTROLLER_OPTIONS);
            options.add(voters.contains(node) ? "--voters=" + voterList() : "--join=" + quorum);
            node.launch(options);
        }
    }

    void start(List<Node> nodes) {
        nodes.forEach(this::launch);
        nodes.forEach(Node::awaitListening);
    }

    /** Takes the first of the candidates that no other fault has, once there are enough. */
    synchronized List<Node> claim(Supplier<List<Node>> candidates, IntSupplier count) throws InterruptedException {
        while (true) {
            List<Node> free = candidates.get().stream()
                    .filter(node -> !claimed.contains(node))
                    .limit(count.getAsInt())
                    .toList();
            if (free.size() == count.getAsInt()) {
                claimed.addAll(free);
                return free;
            }
            wait();
        }
    }

    synchronized void release(List<Node> nodes) {
        claimed.removeAll(nodes);
        notifyAll();
    }

    List<String> problems() {
        return all().stream().flatMap(node -> node.problems().stream()).toList();
    }

    @Override
    public void close() {
        all().forEach(Node::kill);
    }
}
