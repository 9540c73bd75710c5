package io.quorate.jepsen.chaos;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** One fault as it runs, on a thread of its own: its dice, its victims, and its entry in the history. */
final class Blow {
    final Stage stage;
    final SplittableRandom random;

    private final Fault fault;
    private final long holdMs;
    private final List<Node> victims = new ArrayList<>();
    private long beganMs;
    private String detail;

    Blow(Fault fault, Stage stage, SplittableRandom random, long holdMs) {
        this.fault = fault;
        this.stage = stage;
        this.random = random;
        this.holdMs = holdMs;
    }

    void run() throws IOException, InterruptedException {
        beganMs = stage.history().nowMs();
        try {
            fault.action.strike(this);
        } finally {
            stage.fleet().release(victims);
            if (detail != null) {
                stage.history().add(new History.Strike(beganMs, stage.history().nowMs(), fault, detail));
            }
        }
    }

    /** Only a fault that says this counts. */
    void struck(String what) {
        detail = what;
    }

    void hold() throws InterruptedException {
        Thread.sleep(holdMs);
    }

    /** The voters in any order, but more often than not with the leader first. */
    List<Node> voters() {
        List<Node> voters = shuffled(stage.fleet().voters());
        if (random.nextBoolean()) {
            int leader = stage.history().latestLeader();
            voters.sort(Comparator.comparing(voter -> voter.id != leader));
        }
        return voters;
    }

    /** At least one, and fewer than half of the voters. */
    int minority() {
        return 1 + random.nextInt(stage.fleet().voters().size() / 2);
    }

    List<Node> claimVoters(int count) throws InterruptedException {
        return claim(this::voters, () -> count);
    }

    List<Node> claimMinority() throws InterruptedException {
        return claimVoters(minority());
    }

    /** A bare majority, or all. */
    List<Node> claimMajority() throws InterruptedException {
        boolean all = random.nextInt(3) == 0;
        return claim(this::voters, () -> {
            int size = stage.fleet().voters().size();
            return all ? size : size / 2 + 1;
        });
    }

    List<Node> claimBrokers() throws InterruptedException {
        int count = random.nextInt(4) == 0 ? 2 : 1;
        return claim(() -> shuffled(stage.fleet().brokers), () -> count);
    }

    private List<Node> claim(Supplier<List<Node>> candidates, IntSupplier count) throws InterruptedException {
        List<Node> claimed = stage.fleet().claim(candidates, count);
        if (victims.isEmpty() && detail == null) {
            beganMs = stage.history().nowMs();
        }
        victims.addAll(claimed);
        return claimed;
    }

    <T> List<T> shuffled(Collection<T> items) {
        var shuffled = new ArrayList<>(items);
        Collections.shuffle(shuffled, new Random(random.nextLong()));
        return shuffled;
    }
}
