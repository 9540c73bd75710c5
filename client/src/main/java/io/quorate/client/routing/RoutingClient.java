package io.quorate.client.routing;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Throwables;
import io.grpc.Status;
import io.quorate.client.QuorateException;
import io.quorate.client.Route;
import io.quorate.client.routing.core.RoutedCall;
import io.quorate.client.routing.core.Router;
import io.quorate.client.routing.core.RoutingRules;
import io.quorate.transport.Address;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a program's own calls to the leaders of their partitions, and again when a leader moves or dies. It is safe to
 * share between threads, and talks to brokers alone, so it works while the quorum is down.
 *
 * <pre>{@code
 * try (var router = RoutingClient.builder(Address.parseList("127.0.0.1:9291")).build()) {
 *     router.call(Destination.key("orders", key), route -> send(route.address(), route.partition(), order)).join();
 * }
 * }</pre>
 */
public final class RoutingClient implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(RoutingClient.class);

    private final EventLoop loop = new EventLoop("quorate-router");
    private final Queue<RoutedCall<?>> inbox = new ConcurrentLinkedQueue<>();
    private final Router router;

    private RoutingClient(RoutingRules rules, @Nullable Tls tls) {
        router = new Router(rules, loop.environment(tls));
        loop.onHalt(() -> {
            loop.halted().exceptionally(RoutingClient::logHalt).join();
            router.close();
            drain(Router::refuseAsClosed);
        });
        loop.execute(router::start);
    }

    /** Starts from these brokers. Any one that is alive will do. */
    public static Builder builder(List<Address> bootstrap) {
        return new Builder(bootstrap);
    }

    /**
     * Applies {@code send} to the route to the leader, and again after each failure that means "not the leader" or
     * "dead". It runs on the client's one thread, as do the future's own stages, so neither may block. An attempt
     * should have a timeout of its own, or a frozen leader uses up the whole call's.
     *
     * @return the first result, or the first failure of another kind, or a {@link QuorateException} when time runs out
     */
    public <T> CompletableFuture<T> call(Destination destination, Function<Route, ? extends CompletionStage<T>> send) {
        var outcome = new CompletableFuture<T>();
        inbox.add(new RoutedCall<>(destination.topic, destination.partitioner, send, outcome));
        if (loop.halted().isDone()) {
            drain(Router::refuseAsClosed);
        } else {
            loop.execute(() -> drain(router::submit));
        }
        return outcome;
    }

    private void drain(Consumer<RoutedCall<?>> take) {
        for (RoutedCall<?> call = inbox.poll(); call != null; call = inbox.poll()) {
            take.accept(call);
        }
    }

    private static @Nullable Void logHalt(Throwable cause) {
        LOG.error("The routing client has closed, as its own thread failed", cause);
        return null;
    }

    /** Fails the calls that are still waiting, and ends the client's thread. */
    @Override
    public void close() {
        loop.close();
    }

    public static final class Builder {
        private final List<Address> bootstrap;
        private long timeoutMs = 30_000;
        private long firstBackoffMs = 25;
        private long maxBackoffMs = 500;
        private long maxAgeMs = 300_000;
        private long maxIdleMs = 300_000;
        private @Nullable Tls tls;
        private Predicate<Throwable> notLeader = hasStatus(Set.of(Status.Code.FAILED_PRECONDITION));
        private Predicate<Throwable> dead = hasStatus(
                        Set.of(Status.Code.UNAVAILABLE, Status.Code.DEADLINE_EXCEEDED, Status.Code.CANCELLED))
                .or(Builder::isBrokenConnection);

        private Builder(List<Address> bootstrap) {
            checkArgument(!bootstrap.isEmpty(), "Give the address of at least one broker.");
            this.bootstrap = List.copyOf(bootstrap);
        }

        private static Predicate<Throwable> hasStatus(Set<Status.Code> codes) {
            return failure -> codes.contains(Status.fromThrowable(failure).getCode());
        }

        /** gRPC reports some of these as UNKNOWN or INTERNAL, depending on the instant at which the socket closed. */
        private static boolean isBrokenConnection(Throwable failure) {
            return Throwables.getCausalChain(failure).stream().anyMatch(IOException.class::isInstance);
        }

        /** The failures with which a broker turns a call away untouched. By default, gRPC's FAILED_PRECONDITION. */
        public Builder notLeaderIf(Predicate<Throwable> notLeader) {
            this.notLeader = notLeader;
            return this;
        }

        /**
         * The failures that are worth a retry although the call may have taken effect. By default, gRPC's UNAVAILABLE,
         * DEADLINE_EXCEEDED and CANCELLED, and whatever an {@link IOException} caused.
         */
        public Builder deadIf(Predicate<Throwable> dead) {
            this.dead = dead;
            return this;
        }

        /** How long a call may take, with all its attempts. The default is 30 seconds. */
        public Builder timeout(Duration timeout) {
            timeoutMs = millis("timeout", timeout);
            return this;
        }

        /** The pause between attempts doubles from the first to the longest. The defaults are 25 and 500 ms. */
        public Builder backoff(Duration first, Duration longest) {
            checkArgument(first.compareTo(longest) <= 0, "The first back-off must not exceed the longest.");
            firstBackoffMs = millis("back-off", first);
            maxBackoffMs = millis("back-off", longest);
            return this;
        }

        /** Routes are refreshed at this age even if no call fails, which finds new partitions. The default is 5 minutes. */
        public Builder maxAge(Duration maxAge) {
            maxAgeMs = millis("maximum age", maxAge);
            return this;
        }

        /** A topic that has had no call for this long is forgotten. The default is 5 minutes. */
        public Builder maxIdle(Duration maxIdle) {
            maxIdleMs = millis("maximum idle time", maxIdle);
            return this;
        }

        /** Mutual TLS for asking brokers about routes, or null for none. The program's own calls are its own to secure. */
        public Builder tls(@Nullable Tls tls) {
            this.tls = tls;
            return this;
        }

        private static long millis(String what, Duration duration) {
            checkArgument(
                    duration.compareTo(Duration.ofMillis(1)) >= 0 && duration.toDays() <= 365,
                    "The %s must be between 1ms and a year.",
                    what);
            return duration.toMillis();
        }

        /** The client connects on first use. */
        public RoutingClient build() {
            return new RoutingClient(
                    new RoutingRules(
                            bootstrap, timeoutMs, firstBackoffMs, maxBackoffMs, maxAgeMs, maxIdleMs, notLeader, dead),
                    tls);
        }
    }
}
