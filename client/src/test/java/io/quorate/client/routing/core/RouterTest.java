package io.quorate.client.routing.core;

import static io.quorate.client.routing.core.FakeBrokers.broker;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.client.QuorateException;
import io.quorate.client.Route;
import io.quorate.client.routing.core.FakeBrokers.Asked;
import io.quorate.metadata.Backups;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Environment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RouterTest {
    private static final long TIMEOUT_MS = 10_000;
    private static final long MAX_AGE_MS = 60_000;
    private static final long MAX_IDLE_MS = 100_000;

    private final RuntimeException notLeader = new IllegalStateException("not the leader");
    private final RuntimeException dead = new IllegalStateException("connection refused");
    private final FakeBrokers world = new FakeBrokers();
    private final Router router = new Router(
            new RoutingRules(
                    List.of(broker(1), broker(9)),
                    TIMEOUT_MS,
                    100,
                    1000,
                    MAX_AGE_MS,
                    MAX_IDLE_MS,
                    notLeader::equals,
                    dead::equals),
            new Environment(world, world, new SplittableRandom(1)));
    private final List<Route> attempts = new ArrayList<>();
    private final List<Long> attemptTimesMs = new ArrayList<>();

    @BeforeEach
    void start() {
        world.topic("orders", 1, 5, 1, 2, 3);
        world.topic("other", 2, 0, 1);
        router.start();
    }

    @Test
    void startsFromAnyLiveBrokerAndFetchesOnlyTheTopicsInUse() {
        world.dead.add(broker(1));
        assertThat(routeTo("orders", 1).address()).isEqualTo("broker2:1");
        assertThat(world.asked).extracting(Asked::topics).containsOnly(List.of("orders"));

        world.asked.clear();
        assertThat(routeTo("orders", 2).leader()).isEqualTo(3);
        assertThat(world.asked).isEmpty();
    }

    @Test
    void returnsToTheOriginalAddressesWhenEveryKnownBrokerIsDead() {
        routeTo("orders", 0);
        world.dead.addAll(world.brokerIds.stream().map(FakeBrokers::broker).toList());
        world.brokerIds = List.of(7);
        world.topic("orders", 1, 6, 7, 7, 7);

        var call = call("orders", count -> 0, route -> route.leader() == 7 ? null : dead);
        world.runFor(100);
        assertThat(call.getNow(null).leader()).isEqualTo(7);
        assertThat(world.asked).last().extracting(Asked::broker).isEqualTo(broker(9));
    }

    @Test
    void keylessCallsTakeTurnsOverThePartitionsThatHaveALeader() {
        world.topic("orders", 1, 5, 1, -1, 3, 2);
        IntStream.range(0, 6).forEach(i -> call("orders", null, route -> null));
        world.runFor(100);
        assertThat(attempts).extracting(Route::partition).containsExactlyInAnyOrder(0, 0, 2, 2, 3, 3);
    }

    @Test
    void aCallThatMayHaveTakenEffectStaysWithItsPartition() {
        call("orders", null, route -> dead);
        world.runFor(1000);
        assertThat(attempts).hasSizeGreaterThan(2).containsOnly(attempts.get(0));
    }

    @Test
    void followsALeaderThatHasMovedWithNoBackOff() {
        routeTo("orders", 0);
        world.topic("orders", 1, 6, 2, 2, 3);
        var call = call("orders", count -> 0, route -> route.leader() == 2 ? null : notLeader);
        world.runFor(10);
        assertThat(call.getNow(null).leaderEpoch()).isEqualTo(6);
    }

    @Test
    void backsOffWithJitterUntilTheDeadline() {
        var call = call("orders", count -> 0, route -> notLeader);
        world.runFor(TIMEOUT_MS + 100);

        List<Long> gapsMs = IntStream.range(1, attemptTimesMs.size())
                .mapToObj(i -> attemptTimesMs.get(i) - attemptTimesMs.get(i - 1))
                .toList();
        assertThat(gapsMs.get(0)).isBetween(80L, 250L);
        assertThat(gapsMs.get(2)).isBetween(320L, 490L);
        assertThat(gapsMs.subList(4, 9))
                .allMatch(gap -> gap >= 800 && gap <= 1210)
                .doesNotHaveDuplicates();
        assertThat(failureOf(call, Reason.LEADER_NOT_AVAILABLE))
                .hasMessageContaining("Broker 1 at broker1:1")
                .hasCause(notLeader);

        attempts.clear();
        world.runFor(TIMEOUT_MS);
        assertThat(attempts).isEmpty();
    }

    @Test
    void theOutcomeIsUnknownAfterADeadConnectionOrSilence() {
        var refused = call("orders", count -> 0, route -> dead);
        var unanswered = new CompletableFuture<Route>();
        router.submit(new RoutedCall<>("orders", count -> 0, route -> new CompletableFuture<Route>(), unanswered));
        world.runFor(TIMEOUT_MS + 100);
        assertThat(failureOf(refused, Reason.OUTCOME_UNKNOWN)).hasCause(dead);
        assertThat(failureOf(unanswered, Reason.OUTCOME_UNKNOWN)).hasMessageContaining("has not answered");
    }

    @Test
    void anyOtherFailureIsTheCallersAtOnce() {
        var own = new IllegalArgumentException("too large");
        var thrown = new CompletableFuture<Route>();
        var returned = call("orders", count -> 0, route -> own);
        router.submit(new RoutedCall<>(
                "orders",
                count -> 0,
                route -> {
                    throw own;
                },
                thrown));
        world.runFor(100);
        assertThat(Stream.of(returned, thrown))
                .allSatisfy(call -> assertThat(
                                call.handle((route, failure) -> failure).getNow(null))
                        .isSameAs(own));
        assertThat(attempts).hasSize(1);
    }

    @Test
    void saysWhatWasMissingWhenTimeRunsOut() {
        world.topic("orders", 1, 5, 1, -1);
        var noTopic = call("missing", count -> 0, route -> null);
        var noPartition = call("orders", count -> 2, route -> null);
        var noLeader = call("orders", count -> 1, route -> null);
        world.runFor(TIMEOUT_MS + 100);
        assertThat(failureOf(noTopic, Reason.UNKNOWN_TOPIC_OR_PARTITION)).hasMessageContaining("no topic 'missing'");
        assertThat(failureOf(noPartition, Reason.UNKNOWN_TOPIC_OR_PARTITION)).hasMessageContaining("no partition 2");
        assertThat(failureOf(noLeader, Reason.LEADER_NOT_AVAILABLE)).hasMessageContaining("Partition 1 of 'orders'");

        world.dead.addAll(List.of(broker(1), broker(2), broker(3), broker(9)));
        var noBroker = call("other", count -> 0, route -> null);
        world.runFor(TIMEOUT_MS + 100);
        assertThat(failureOf(noBroker, Reason.BROKER_NOT_AVAILABLE)).hasMessageContaining("Connection refused");
    }

    @Test
    void waitsForATopicThatIsAboutToExist() {
        var call = call("new", count -> 0, route -> null);
        world.runFor(500);
        world.topic("new", 3, 0, 2);
        world.runFor(1000);
        assertThat(call.getNow(null).leader()).isEqualTo(2);
    }

    @Test
    void refreshesAtTheMaximumAgeAndForgetsIdleTopics() {
        routeTo("orders", 0);
        routeTo("other", 0);
        world.topic("orders", 1, 6, 3, 3, 3);
        world.runFor(MAX_AGE_MS - 5000);
        assertThat(routeTo("orders", 0).leader()).isEqualTo(1);
        world.runFor(5000);
        assertThat(routeTo("orders", 0).leader()).isEqualTo(3);

        world.asked.clear();
        world.runFor(MAX_AGE_MS + 5000);
        assertThat(world.asked).extracting(Asked::topics).containsExactly(List.of("orders"));
    }

    @Test
    void ignoresAnOlderLeaderEpochUnlessTheTopicIsANewOne() {
        routeTo("orders", 0);
        world.topic("orders", 1, 4, 2, 2, 2);
        world.runFor(MAX_AGE_MS);
        assertThat(routeTo("orders", 0).leader()).isEqualTo(1);

        world.topic("orders", 8, 0, 3);
        world.runFor(MAX_AGE_MS);
        assertThat(routeTo("orders", 0).leader()).isEqualTo(3);
    }

    @Test
    void aBrokerThatIsBehindCannotBringBackATopicsEarlierLife() {
        routeTo("orders", 0);
        world.topic("orders", 8, 0, 3);
        world.offset--;
        world.runFor(MAX_AGE_MS);
        assertThat(routeTo("orders", 0).leader()).isEqualTo(1);
    }

    @Test
    void onlyABrokerThatIsNotBehindCanSayThatATopicIsGone() {
        routeTo("orders", 0);
        world.topics.remove("orders");
        world.offset--;
        world.runFor(MAX_AGE_MS);
        assertThat(routeTo("orders", 0).leader()).isEqualTo(1);

        world.offset += 2;
        world.runFor(MAX_AGE_MS);
        assertThat(routeTo("orders", 0)).isNull();
    }

    @Test
    void afterARestoreForgetsWhatTheBackupLacksAndRefusesBrokersOfTheOldHistory() {
        routeTo("orders", 2);
        world.offset += Backups.OFFSET_MARGIN - 50;
        world.topic("orders", 1, Backups.EPOCH_MARGIN, 2);
        world.runFor(MAX_AGE_MS);
        var byKey = call("orders", count -> count - 1, route -> null);
        world.runFor(100);
        assertThat(byKey.getNow(null).partition()).isZero();
        assertThat(byKey.getNow(null).leader()).isEqualTo(2);

        world.offset = 200;
        var stale = call("other", count -> 0, route -> null);
        world.runFor(TIMEOUT_MS + 100);
        assertThat(failureOf(stale, Reason.BROKER_NOT_AVAILABLE)).hasMessageContaining("from before a restore");
    }

    @Test
    void oneRefreshServesAllWhoWait() {
        List<CompletableFuture<Route>> first = IntStream.range(0, 1000)
                .mapToObj(i -> call(i % 2 == 0 ? "orders" : "other", count -> 0, route -> null))
                .toList();
        world.runFor(1000);
        assertThat(first).allMatch(call -> call.getNow(null).leader() == 1);
        assertThat(world.asked).extracting(Asked::topics).containsExactly(List.of("orders", "other"));

        world.topic("orders", 1, 7, 3);
        List<CompletableFuture<Route>> moved = IntStream.range(0, 1000)
                .mapToObj(i -> call("orders", count -> 0, route -> route.leader() == 3 ? null : dead))
                .toList();
        world.runFor(1000);
        assertThat(moved).allMatch(call -> call.getNow(null).leader() == 3);
        assertThat(world.asked).hasSize(2);
    }

    @Test
    void passesOverAFrozenBrokerAndThenAvoidsIt() {
        routeTo("orders", 0);
        world.frozen.add(broker(2));
        for (int id = 10; id < 20; id++) {
            world.topic("topic" + id, id, 0, 1);
            assertThat(routeTo("topic" + id, 0)).isNotNull();
        }
        assertThat(world.asked).extracting(Asked::broker).containsOnlyOnce(broker(2));
    }

    @Test
    void aCancelledCallIsNotTriedAgainAndClosingFailsTheRest() {
        var cancelled = call("orders", count -> 0, route -> notLeader);
        var waiting = call("missing", count -> 0, route -> null);
        world.runFor(10);
        cancelled.cancel(false);
        world.runFor(1000);
        assertThat(attempts).hasSize(1);

        router.close();
        assertThat(failureOf(waiting, Reason.BROKER_NOT_AVAILABLE)).hasMessage("The client was closed.");
    }

    /** Makes a call whose attempts fail with what {@code leader} gives, or succeed with their route if that is null. */
    @CanIgnoreReturnValue
    private CompletableFuture<Route> call(
            String topic, IntUnaryOperator partitioner, Function<Route, RuntimeException> leader) {
        var outcome = new CompletableFuture<Route>();
        Function<Route, CompletableFuture<Route>> send = route -> {
            attempts.add(route);
            attemptTimesMs.add(world.monotonicMs());
            RuntimeException failure = leader.apply(route);
            return failure == null
                    ? CompletableFuture.completedFuture(route)
                    : CompletableFuture.<Route>failedFuture(failure).thenApply(Function.identity());
        };
        router.submit(new RoutedCall<>(topic, partitioner, send, outcome));
        return outcome;
    }

    /** The route that a call gets within half a second, or null. */
    @CanIgnoreReturnValue
    private Route routeTo(String topic, int partition) {
        var call = call(topic, count -> partition, route -> null);
        world.runFor(500);
        return call.getNow(null);
    }

    private static QuorateException failureOf(CompletableFuture<?> call, Reason expected) {
        var failure = (QuorateException) call.handle((result, thrown) -> thrown).getNow(null);
        assertThat(failure.reason()).isEqualTo(expected);
        return failure;
    }
}
