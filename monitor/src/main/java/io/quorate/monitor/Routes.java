package io.quorate.monitor;

import static java.util.concurrent.CompletableFuture.completedFuture;

import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Permissions;
import io.quorate.monitor.http.Page;
import io.quorate.monitor.http.Site;
import io.quorate.monitor.http.Target;
import io.quorate.proto.api.DescribeQuorum;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Request;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a path's page. Unless its route is public, it takes what {@code quorate quorum status} takes. */
final class Routes implements Site {
    enum Access {
        PUBLIC,
        GUARDED
    }

    private record Route(Access access, Site page) {}

    private static final Request DESCRIBE_QUORUM = Request.newBuilder()
            .setRead(Read.newBuilder().setDescribeQuorum(DescribeQuorum.getDefaultInstance()))
            .build();
    private static final Route MISSING = new Route(
            Access.GUARDED,
            (_, _) -> completedFuture(
                    Page.text(Page.NOT_FOUND, "There is no such page. Try /, /metrics, /livez or /readyz.")));
    private static final Page NO_CERTIFICATE = Page.text(
            Page.FORBIDDEN,
            "AUTHENTICATION_FAILED: This page needs a client certificate from the cluster's authority.");
    private static final Page NO_ACLS =
            Page.text(Page.UNAVAILABLE, "The node is not answering, so its ACLs are unknown. An admin needs none.");

    private final Map<String, Route> byPath = new HashMap<>();
    private final Supplier<CompletableFuture<Optional<MetadataImage>>> image;
    private final Executor worker;

    Routes(Supplier<CompletableFuture<Optional<MetadataImage>>> image, Executor worker) {
        this.image = image;
        this.worker = worker;
    }

    /** Only before the port opens. */
    void add(String path, Access access, Supplier<CompletableFuture<Page>> page) {
        byPath.put(path, new Route(access, (_, _) -> page.get()));
    }

    /** A guarded page that depends on the request. */
    void add(String path, Site page) {
        byPath.put(path, new Route(Access.GUARDED, page));
    }

    @Override
    public CompletableFuture<Page> get(Target target, @Nullable Principal caller) {
        Route route = byPath.getOrDefault(target.path(), MISSING);
        if (route.access() == Access.PUBLIC) {
            return route.page().get(target, caller);
        }
        return denial(caller)
                .thenCompose(denial -> denial.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> route.page().get(target, caller)));
    }

    private CompletableFuture<Optional<Page>> denial(@Nullable Principal caller) {
        if (caller == null) {
            return completedFuture(Optional.of(NO_CERTIFICATE));
        }
        // Whoever needs no ACL gets in even while the node is starting or hung, when they most want to.
        if (denial(caller, MetadataImage.EMPTY).isEmpty()) {
            return completedFuture(Optional.empty());
        }
        return image.get()
                .thenApplyAsync(known -> known.isEmpty() ? Optional.of(NO_ACLS) : denial(caller, known.get()), worker);
    }

    private static Optional<Page> denial(Principal caller, MetadataImage image) {
        try {
            Permissions.require(caller, DESCRIBE_QUORUM, image);
            return Optional.empty();
        } catch (Refusal refusal) {
            return Optional.of(Page.text(Page.FORBIDDEN, refusal.failure().getReason() + ": " + refusal.getMessage()));
        }
    }
}
