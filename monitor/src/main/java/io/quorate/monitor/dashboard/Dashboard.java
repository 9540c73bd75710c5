package io.quorate.monitor.dashboard;

import static com.google.common.base.Verify.verifyNotNull;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.gson.Gson;
import io.quorate.metadata.Refusal;
import io.quorate.monitor.http.Page;
import io.quorate.monitor.http.Site;
import io.quorate.monitor.http.Target;
import io.quorate.monitor.metrics.WorkMeters;
import io.quorate.proto.api.Reason;
import io.quorate.server.core.LocalFront;
import io.quorate.server.core.observe.Vitals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the page, and answers its questions for their callers. */
public final class Dashboard {
    private static final int MAX_OPEN_QUESTIONS = 32;
    private static final Page SILENT = Page.text(Page.UNAVAILABLE, "The controller is not answering.");
    private static final Page BUSY = Page.text(Page.UNAVAILABLE, "The dashboard has too many requests. Retry shortly.");
    private static final Page WRONG_HOST =
            Page.text(Page.FORBIDDEN, "Without TLS, ask for the dashboard as localhost or by its IP address.");

    private interface Question {
        Object answer(Views views, Target target);
    }

    private record Watched(Supplier<CompletableFuture<Optional<Vitals>>> reading, Pulse pulse) {}

    private final ScheduledExecutorService worker;
    private final @Nullable String loopbackName;
    private final Semaphore room = new Semaphore(MAX_OPEN_QUESTIONS);
    private volatile @Nullable Watched watched;

    /** @param loopbackName the host that it listens on, if only loopback keeps strangers out */
    public Dashboard(ScheduledExecutorService worker, @Nullable String loopbackName) {
        this.worker = worker;
        this.loopbackName = loopbackName;
    }

    public void watch(Supplier<CompletableFuture<Optional<Vitals>>> reading, LocalFront front, WorkMeters meters) {
        var pulse = new Pulse(reading, front, meters, worker);
        watched = new Watched(reading, pulse);
        pulse.start();
    }

    public boolean isWatching() {
        return watched != null;
    }

    public Page page() {
        return file("index.html", "text/html");
    }

    /** By path. */
    public Map<String, Site> parts() {
        return Map.of(
                "/dashboard.js", (_, _) -> CompletableFuture.completedFuture(file("dashboard.js", "text/javascript")),
                "/dashboard.css", (_, _) -> CompletableFuture.completedFuture(file("dashboard.css", "text/css")),
                "/icon.svg", (_, _) -> CompletableFuture.completedFuture(file("icon.svg", "image/svg+xml")),
                "/dashboard/overview", asking((views, target) -> views.overview(target.parameter("search"))),
                "/dashboard/topic", asking((views, target) -> views.topic(target.parameter("name"))));
    }

    private static Page file(String name, String type) {
        try {
            return new Page(
                    Page.OK,
                    type + "; charset=utf-8",
                    Resources.toString(Resources.getResource(Dashboard.class, name), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Site asking(Question question) {
        return (target, caller) -> {
            Watched node = watched;
            if (!isOwnName(target.host())) {
                return CompletableFuture.completedFuture(WRONG_HOST);
            }
            if (node == null || !room.tryAcquire()) {
                return CompletableFuture.completedFuture(node == null ? SILENT : BUSY);
            }
            return node.reading()
                    .get()
                    .thenApplyAsync(
                            reading -> reading.map(vitals -> answer(
                                            question, new Views(vitals, node.pulse(), verifyNotNull(caller)), target))
                                    .orElse(SILENT),
                            worker)
                    .whenComplete((_, _) -> room.release());
        };
    }

    private static Page answer(Question question, Views views, Target target) {
        try {
            return new Page(Page.OK, "application/json", new Gson().toJson(question.answer(views, target)));
        } catch (Refusal refusal) {
            return Page.text(
                    refusal.failure().getReason() == Reason.UNKNOWN_TOPIC_OR_PARTITION
                            ? Page.NOT_FOUND
                            : Page.FORBIDDEN,
                    refusal.failure().getMessage());
        }
    }

    /** Or any web page could read the metadata, by pointing a name of its own at loopback. */
    private boolean isOwnName(String hostHeader) {
        try {
            String host = HostAndPort.fromString(hostHeader).getHost();
            return loopbackName == null
                    || host.equals("localhost")
                    || host.equals(loopbackName)
                    || InetAddresses.isInetAddress(host);
        } catch (IllegalArgumentException malformed) {
            return false;
        }
    }
}
