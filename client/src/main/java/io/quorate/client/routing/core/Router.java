package io.quorate.client.routing.core;

import io.quorate.client.Route;
import io.quorate.metadata.Queries;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;
import io.quorate.transport.Environment;
import io.quorate.transport.Scheduler;
import io.quorate.transport.Ticker;
import io.quorate.transport.Turn;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Takes each call to its partition's leader. A call that fails, or has no route, waits for a refresh of its topic. If
 * that brings another route it goes on at once, and otherwise after a back-off.
 */
public final class Router {
    private static final int MAX_PENDING = 1 << 20;
    private static final long TICK_MS = 50;

    private final RoutingRules rules;
    private final Environment environment;
    private final Scheduler scheduler;
    private final Brokers brokers;
    private final Turn refreshTurn;
    private final Map<String, TopicRoutes> topics = new LinkedHashMap<>();
    private final Set<TopicRoutes> outdated = new LinkedHashSet<>();

    /** In order of deadline. */
    private final Set<RoutedCall<?>> pending = new LinkedHashSet<>();

    /** From the start of one refresh to the end of the pause after it. */
    private boolean refreshing;

    private long latestOffset = -1;
    private long refreshPauseMs;
    private @Nullable Failure refreshFailure;

    public Router(RoutingRules rules, Environment environment) {
        this.rules = rules;
        this.environment = environment;
        this.scheduler = environment.scheduler();
        this.brokers = new Brokers(rules.bootstrap(), environment.random());
        this.refreshTurn = new Turn(scheduler, this::refresh);
        this.refreshPauseMs = rules.firstBackoffMs();
    }

    public void start() {
        new Ticker(scheduler, TICK_MS).start(this::tick);
    }

    public void submit(RoutedCall<?> call) {
        if (pending.size() >= MAX_PENDING) {
            call.giveUp(Reason.BUSY, "This client has %d calls waiting. Let some finish.".formatted(MAX_PENDING));
            return;
        }
        call.deadlineMs = scheduler.monotonicMs() + rules.timeoutMs();
        call.backoffMs = rules.firstBackoffMs();
        pending.add(call);
        attempt(call);
    }

    /** Fails every call that is still waiting. */
    public void close() {
        pending.forEach(Router::refuseAsClosed);
        pending.clear();
    }

    public static void refuseAsClosed(RoutedCall<?> call) {
        call.giveUp(Reason.BROKER_NOT_AVAILABLE, "The client was closed.");
    }

    private TopicRoutes topicOf(RoutedCall<?> call) {
        TopicRoutes topic = topics.computeIfAbsent(
                call.topic, name -> new TopicRoutes(name, environment.random().nextInt()));
        topic.usedAtMs = scheduler.monotonicMs();
        return topic;
    }

    private void attempt(RoutedCall<?> call) {
        Route route = topicOf(call).route(call);
        if (route == null) {
            awaitRefresh(call);
        } else {
            send(call, route);
        }
    }

    private void send(RoutedCall<?> call, Route route) {
        if (call.isOver()) {
            pending.remove(call);
            return;
        }
        call.attempt(
                route,
                deliver -> scheduler.execute(() -> {
                    pending.remove(call);
                    deliver.run();
                }),
                failure -> scheduler.execute(() -> onFailure(call, failure)));
    }

    private void onFailure(RoutedCall<?> call, Throwable failure) {
        call.inFlight = false;
        call.lastFailure = failure;
        if (rules.notLeader().test(failure)) {
            awaitRefresh(call);
        } else if (rules.dead().test(failure)) {
            call.inDoubt = true;
            awaitRefresh(call);
        } else {
            pending.remove(call);
            call.fail(failure);
        }
    }

    private void awaitRefresh(RoutedCall<?> call) {
        if (call.isOver()) {
            pending.remove(call);
            return;
        }
        TopicRoutes topic = topicOf(call);
        topic.waiting.add(call);
        outdated.add(topic);
        refreshTurn.request();
    }

    private void refresh() {
        if (refreshing || outdated.isEmpty()) {
            return;
        }
        refreshing = true;
        List<TopicRoutes> asked =
                outdated.stream().limit(Queries.MAX_NAMES_PER_READ).toList();
        var request = MetadataRequest.newBuilder().setSkipUnknown(true);
        asked.forEach(topic -> request.addTopics(topic.name));
        new Refresh(environment, brokers, request.build(), latestOffset, reply -> onRefreshed(asked, reply)).askNext();
    }

    private void onRefreshed(List<TopicRoutes> asked, MetadataReply reply) {
        refreshFailure = reply.hasFailure() ? reply.getFailure() : null;
        refreshPauseMs = reply.hasFailure() ? doubled(refreshPauseMs) : rules.firstBackoffMs();
        scheduler.schedule(jittered(refreshPauseMs), () -> {
            refreshing = false;
            refresh();
        });
        if (reply.hasMetadata()) {
            learn(asked, reply.getMetadata());
        }
    }

    private void learn(List<TopicRoutes> asked, ClusterMetadata answer) {
        if (latestOffset >= 0 && Refresh.isAcrossRestore(latestOffset, answer.getOffset())) {
            topics.values().forEach(TopicRoutes::forget);
        }
        latestOffset = Math.max(latestOffset, answer.getOffset());
        var addresses = new HashMap<Integer, String>();
        answer.getBrokersList().forEach(broker -> addresses.put(broker.getId(), broker.getAddress()));
        var answered = new HashMap<String, TopicInfo>();
        answer.getTopicsList().forEach(topic -> answered.put(topic.getName(), topic));
        for (TopicRoutes topic : asked) {
            topic.update(answer, answered.get(topic.name), addresses);
            topic.refreshedAtMs = scheduler.monotonicMs();
            outdated.remove(topic);
            topic.waiting.forEach(call -> resume(call, topic.route(call)));
            topic.waiting.clear();
        }
    }

    private void resume(RoutedCall<?> call, @Nullable Route route) {
        if (route != null && isNews(route, call.lastRoute)) {
            send(call, route);
        } else {
            scheduler.schedule(jittered(call.backoffMs), () -> attempt(call));
            call.backoffMs = doubled(call.backoffMs);
        }
    }

    /** Another partition's route is no news, or a keyless call would go round and round with no pause. */
    private static boolean isNews(Route route, @Nullable Route failed) {
        return failed == null
                || !route.topicId().equals(failed.topicId())
                || (route.partition() == failed.partition() && route.leaderEpoch() > failed.leaderEpoch());
    }

    private long doubled(long pauseMs) {
        return Math.min(2 * pauseMs, rules.maxBackoffMs());
    }

    /** Within a fifth either way, so that the clients of one dead leader do not all return together. */
    private long jittered(long pauseMs) {
        return Math.round(pauseMs * environment.random().nextDouble(0.8, 1.2));
    }

    private void tick() {
        long nowMs = scheduler.monotonicMs();
        while (!pending.isEmpty() && pending.iterator().next().deadlineMs <= nowMs) {
            expire(pending.iterator().next());
        }
        topics.values().removeIf(topic -> topic.waiting.isEmpty() && nowMs - topic.usedAtMs >= rules.maxIdleMs());
        outdated.removeIf(topic -> !topics.containsKey(topic.name));
        for (TopicRoutes topic : topics.values()) {
            if (nowMs - topic.refreshedAtMs >= rules.maxAgeMs()) {
                outdated.add(topic);
            }
        }
        refresh();
    }

    private void expire(RoutedCall<?> call) {
        TopicRoutes topic = topicOf(call);
        pending.remove(call);
        topic.waiting.remove(call);
        Failure why = whyStuck(call, topic);
        call.giveUp(why.getReason(), "Gave up after %d ms. %s".formatted(rules.timeoutMs(), why.getMessage()));
    }

    private Failure whyStuck(RoutedCall<?> call, TopicRoutes topic) {
        if (!call.inFlight && refreshFailure != null) {
            return refreshFailure;
        }
        if (!call.inFlight && !topic.isAnswered()) {
            return failure(Reason.BROKER_NOT_AVAILABLE, "No broker has answered. Check the addresses.");
        }
        Route route = call.inFlight || topic.route(call) != null ? call.lastRoute : null;
        if (route == null) {
            return topic.whyNoRoute(call);
        }
        String problem = call.inFlight ? "has not answered" : "failed with " + call.lastFailure;
        return failure(
                Reason.LEADER_NOT_AVAILABLE, "Broker %d at %s %s.".formatted(route.leader(), route.address(), problem));
    }

    private static Failure failure(Reason reason, String message) {
        return Failure.newBuilder().setReason(reason).setMessage(message).build();
    }
}
