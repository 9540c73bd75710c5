package io.quorate.jepsen.chaos;

import static com.google.common.base.Verify.verify;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Deals faults from a shuffled deck, in rounds. Those of a round overlap. Once they have healed, writes must succeed again,
 * and the next round begins whether or not every node has caught up.
 */
final class Nemesis {
    private static final int WRITES_BETWEEN_ROUNDS = 15;
    private static final int STAGGER_MS = 1500;
    private static final int SHORT_STAGGER_MS = 500;
    private static final int MAX_ROUNDS_OF_OVERTIME = 20;

    private final Plan plan;
    private final Stage stage;
    private final SplittableRandom random;
    private final List<Fault> deck = new ArrayList<>();
    private int decks;

    Nemesis(Plan plan, Stage stage, SplittableRandom random) {
        this.plan = plan;
        this.stage = stage;
        this.random = random;
    }

    /** Goes on past the plan's time until each of its faults has struck. */
    void run() {
        // Or the first faults would find nothing in flight.
        awaitWrites("the start");
        long endMs = stage.history().nowMs() + plan.duration().toMillis();
        shuffleIn(plan.faults());
        while (!deck.isEmpty()) {
            playRound();
        }
        while (stage.history().nowMs() < endMs) {
            if (deck.isEmpty()) {
                shuffleIn(plan.faults());
            }
            playRound();
        }
        for (int round = 0; !missing().isEmpty(); round++) {
            verify(round < MAX_ROUNDS_OF_OVERTIME, "These faults never struck: %s", missing());
            deck.clear();
            deck.addAll(missing());
            playRound();
        }
    }

    private void shuffleIn(Set<Fault> faults) {
        deck.addAll(faults);
        if (++decks > 1) {
            // There are many files, and many ways to harm each.
            deck.addAll(List.of(Fault.DAMAGE, Fault.DAMAGE, Fault.DAMAGE));
        }
        Collections.shuffle(deck, new Random(random.nextLong()));
    }

    private Set<Fault> missing() {
        Set<Fault> missing = EnumSet.copyOf(plan.faults());
        stage.history().strikes().forEach(strike -> missing.remove(strike.fault()));
        return missing;
    }

    /** The first deck goes in crowded rounds and short faults, so that a short run gets through it. */
    private List<Fault> deal() {
        int size = decks == 1 ? 4 : 1 + random.nextInt(3);
        var hand = new ArrayList<Fault>();
        if (decks == 1) {
            // Left to the end, each would need a round of its own.
            deck.stream().filter(Fault::takesVotes).findFirst().ifPresent(hand::add);
        }
        for (Fault fault : deck) {
            if (hand.size() < size && !(fault.takesVotes() && hand.stream().anyMatch(Fault::takesVotes))) {
                hand.add(fault);
            }
        }
        hand.forEach(deck::remove);
        return hand;
    }

    /** Around the election timeout, past a broker's session or, rarely, past gRPC's keepalive. */
    private long holdMs() {
        if (decks == 1) {
            return random.nextInt(1000, 2500);
        }
        return random.nextInt(50) == 0 ? 35_000 : random.nextInt(200, 6000);
    }

    private void playRound() {
        List<Fault> hand = deal();
        if (hand.stream().anyMatch(Fault::takesVotes)) {
            stage.operator().awaitVoters();
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            var blows = new ExecutorCompletionService<Blow>(threads);
            for (Fault fault : hand) {
                var blow = new Blow(fault, stage, random.split(), holdMs());
                long delayMs = random.nextInt(decks == 1 ? SHORT_STAGGER_MS : STAGGER_MS);
                var _ = blows.submit(() -> {
                    Thread.sleep(delayMs);
                    blow.run();
                    return blow;
                });
            }
            for (int left = hand.size(); left > 0; left--) {
                blows.take().get();
            }
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException("During " + hand, e);
        } finally {
            // No thread may be left to start a process after the run has ended.
            threads.shutdownNow();
            Uninterruptibles.awaitTerminationUninterruptibly(threads);
        }
        awaitWrites(hand.toString());
    }

    private void awaitWrites(String after) {
        long wanted = stage.history().acknowledgedWrites() + WRITES_BETWEEN_ROUNDS;
        verify(stage.fleet().problems().isEmpty(), "The run ended early, after %s", after);
        Patience.until(
                "writes succeed after " + after,
                () -> assertThat(stage.history().acknowledgedWrites()).isGreaterThanOrEqualTo(wanted));
    }
}
