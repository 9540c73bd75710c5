package io.quorate.jepsen.chaos;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Cuts links, in the shapes that have caught other systems. A caller is a broker or a client. */
final class NetworkFaults {
    /** Nothing may cross a cut, if other faults have taken both its sides down. */
    private static final Duration TIME_TO_STRIKE = Duration.ofSeconds(5);

    private NetworkFaults() {}

    /** A minority from the rest. Each caller is on either side, or reaches both. */
    static void split(Blow blow) throws InterruptedException {
        List<String> voters = names(blow.voters());
        var few = new ArrayList<>(voters.subList(0, Math.min(blow.minority(), voters.size() / 2)));
        var many = new ArrayList<>(voters.subList(few.size(), voters.size()));
        for (String caller : callers(blow)) {
            switch (blow.random.nextInt(3)) {
                case 0 -> few.add(caller);
                case 1 -> many.add(caller);
                default -> {}
            }
        }
        cut(blow, bothWays(few, many), few + " from " + many);
    }

    /** One voter is deaf to the others, or mute. */
    static void oneWay(Blow blow) throws InterruptedException {
        List<String> voters = names(blow.voters());
        cutOneWay(blow, voters.subList(0, 1), voters.subList(1, voters.size()));
    }

    /** Two groups lose each other, and one voter still reaches both. */
    static void partial(Blow blow) throws InterruptedException {
        List<String> voters = names(blow.voters());
        int border = blow.random.nextInt(1, voters.size() - 1);
        List<String> left = voters.subList(0, border);
        List<String> right = voters.subList(border, voters.size() - 1);
        cut(blow, bothWays(left, right), left + " from " + right);
    }

    /** Every voter is alone. */
    static void shatter(Blow blow) throws InterruptedException {
        List<String> voters = names(blow.voters());
        cut(blow, paths(voters, voters), voters + " from each other");
    }

    /** Some callers lose some voters or all. One way, their writes arrive and the answers do not. */
    static void cutCallers(Blow blow) throws InterruptedException {
        List<String> callers = some(blow, blow.shuffled(callers(blow)));
        List<String> voters = some(blow, names(blow.voters()));
        if (blow.random.nextBoolean()) {
            cutOneWay(blow, callers, voters);
        } else {
            cut(blow, bothWays(callers, voters), callers + " from " + voters);
        }
    }

    /** Breaks the connections of some voters, several times over. */
    static void reset(Blow blow) throws InterruptedException {
        List<String> voters = some(blow, names(blow.voters()));
        for (int left = 5; left > 0; left--) {
            if (blow.stage.network().reset(path -> voters.contains(path.from()) || voters.contains(path.to()))) {
                blow.struck(voters.toString());
            }
            Thread.sleep(blow.random.nextInt(400));
        }
    }

    private static void cutOneWay(Blow blow, List<String> some, List<String> others) throws InterruptedException {
        boolean mute = blow.random.nextBoolean();
        List<String> from = mute ? some : others;
        List<String> to = mute ? others : some;
        cut(blow, paths(from, to), "nothing from " + from + " to " + to);
    }

    /** What was held back then arrives late, or is lost with its connection. */
    private static void cut(Blow blow, Set<Network.Path> paths, String description) throws InterruptedException {
        Network network = blow.stage.network();
        try (Network.Cut cut = network.cut(paths)) {
            if (cut.strikesWithin(TIME_TO_STRIKE)) {
                blow.struck(description);
                blow.hold();
            }
            if (blow.random.nextInt(3) == 0) {
                network.reset(path -> paths.contains(path) || paths.contains(new Network.Path(path.to(), path.from())));
            }
        }
    }

    private static Set<Network.Path> bothWays(List<String> some, List<String> others) {
        return Sets.union(paths(some, others), paths(others, some));
    }

    private static Set<Network.Path> paths(List<String> sources, List<String> targets) {
        return sources.stream()
                .flatMap(from -> targets.stream().map(to -> new Network.Path(from, to)))
                .collect(toSet());
    }

    private static List<String> some(Blow blow, List<String> names) {
        return names.subList(0, 1 + blow.random.nextInt(names.size()));
    }

    private static List<String> callers(Blow blow) {
        return Stream.concat(
                        names(blow.stage.fleet().brokers).stream(),
                        blow.stage.witnesses().clients.stream().map(client -> client.name))
                .toList();
    }

    private static List<String> names(List<Node> nodes) {
        return nodes.stream().map(node -> node.name).toList();
    }
}
