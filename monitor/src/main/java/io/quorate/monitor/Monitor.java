package io.quorate.monitor;

import static io.quorate.monitor.Routes.Access.GUARDED;
import static io.quorate.monitor.Routes.Access.PUBLIC;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.quorate.broker.QuorateBroker;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.monitor.dashboard.Dashboard;
import io.quorate.monitor.http.HttpLimits;
import io.quorate.monitor.http.HttpPort;
import io.quorate.monitor.http.Page;
import io.quorate.monitor.metrics.BrokerGauges;
import io.quorate.monitor.metrics.ControllerGauges;
import io.quorate.monitor.metrics.Metrics;
import io.quorate.monitor.metrics.WorkMeters;
import io.quorate.server.QuorateServer;
import io.quorate.server.core.observe.Vitals;
import io.quorate.transport.grpc.GrpcListener;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's metrics, probes and dashboard. It is started before the node, so that one that takes long to replay its log is seen
 * to be alive, and is then given the node to watch.
 */
public final class Monitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Monitor.class);

    /** Longer than any turn of a busy node, and shorter than Prometheus's default scrape timeout. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final String VERSION =
            Objects.requireNonNullElse(Monitor.class.getPackage().getImplementationVersion(), "unreleased");
    private static final Page INDEX = Page.text(Page.OK, """
            Quorate %s

            /metrics  Prometheus metrics
            /livez    Whether the node is running
            /readyz   Whether it should be sent work""".formatted(VERSION));

    private final Duration patience;
    private final Metrics metrics;

    /** Scrapes, checks ACLs and fills the dashboard, so that these hold up neither the node nor the probes. */
    private final ScheduledExecutorService worker =
            Executors.newSingleThreadScheduledExecutor(new ThreadFactoryBuilder()
                    .setNameFormat("quorate-monitor")
                    .setDaemon(true)
                    .build());

    private final HttpPort port;
    private volatile @Nullable Subject<?> subject;
    private final Dashboard dashboard;

    Monitor(MonitorSettings settings, Duration patience) {
        InetSocketAddress socket =
                GrpcListener.resolve(settings.listen(), settings.insecure() || settings.tls() != null);
        this.patience = patience;
        metrics = new Metrics(VERSION, settings.tls());
        dashboard = new Dashboard(
                worker,
                settings.tls() == null && !settings.insecure()
                        ? settings.listen().host()
                        : null);
        try {
            port = HttpPort.open(socket, settings.tls(), HttpLimits.DEFAULT, routes(settings));
        } catch (RuntimeException e) {
            release();
            throw e;
        }
        LOG.info("Serving metrics and probes at {}://{}", settings.tls() == null ? "http" : "https", settings.listen());
    }

    /**
     * Starts to serve. Until it is given a node, that counts as live and not ready.
     *
     * @throws ConfigurationException if the address cannot be bound, or would be open to the network without TLS
     */
    public static Monitor start(MonitorSettings settings) {
        return new Monitor(settings, PATIENCE);
    }

    public void watch(QuorateServer server) {
        var meters = new WorkMeters(metrics);
        server.observe(meters);
        var taps = new Subject.Taps<>(server::vitals, server::whyNotReady, Vitals::image, server.stopped());
        var controller = new Subject<>(taps, ControllerGauges.in(metrics), patience);
        subject = controller;
        dashboard.watch(controller::read, server.front(), meters);
    }

    public void watch(QuorateBroker broker) {
        var taps = new Subject.Taps<BrokerGauges.Cache>(
                () -> broker.registration()
                        .thenApply(self -> new BrokerGauges.Cache(broker.image(), broker.age(), self.orElse(null))),
                () -> broker.registration().thenApply(self -> whyNotActive(self.orElse(null))),
                // A cache that is still catching up may hold ACLs that have since been removed.
                cache -> cache.self() == null ? MetadataImage.EMPTY : cache.image(),
                broker.stopped());
        subject = new Subject<>(taps, BrokerGauges.in(metrics), patience);
    }

    /** By the cache alone: losing the quorum must not take every broker out of service at once. */
    private static Optional<String> whyNotActive(@Nullable Broker self) {
        if (self == null) {
            return Optional.of("The broker has not yet registered with the quorum and caught up.");
        }
        return self.active()
                ? Optional.empty()
                : Optional.of("Broker %d is %s.".formatted(self.id(), self.fenced() ? "fenced" : "shutting down"));
    }

    private Routes routes(MonitorSettings settings) {
        var routes = new Routes(() -> ask(Subject::trustedImage, Optional.empty()), worker);
        routes.add("/", GUARDED, () -> completedFuture(dashboard.isWatching() ? dashboard.page() : INDEX));
        dashboard.parts().forEach(routes::add);
        routes.add("/metrics", settings.publicMetrics() ? PUBLIC : GUARDED, new Question<>(this::scrape)::ask);
        routes.add("/livez", PUBLIC, () -> verdict(ask(Subject::whyNotLive, Optional.empty())));
        routes.add("/readyz", PUBLIC, () -> verdict(ask(Subject::whyNotReady, Optional.of("The node is starting."))));
        return routes;
    }

    private <T> CompletableFuture<T> ask(Function<Subject<?>, CompletableFuture<T>> question, T whileStarting) {
        Subject<?> started = subject;
        return started == null ? completedFuture(whileStarting) : question.apply(started);
    }

    private static CompletableFuture<Page> verdict(CompletableFuture<Optional<String>> whyNot) {
        return whyNot.thenApply(why -> Page.text(why.isEmpty() ? Page.OK : Page.UNAVAILABLE, why.orElse("ok")));
    }

    private CompletableFuture<Page> scrape() {
        return ask(node -> node.measure(worker), false)
                .thenApplyAsync(
                        responsive -> new Page(Page.OK, Metrics.CONTENT_TYPE, metrics.scrape(responsive)), worker);
    }

    /** Stops serving. It leaves the node running. */
    @Override
    public void close() {
        port.close();
        release();
    }

    private void release() {
        worker.shutdown();
        metrics.close();
    }
}
