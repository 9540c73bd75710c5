package io.quorate.monitor.http;

import io.quorate.proto.api.Principal;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What an {@link HttpPort} serves. */
public interface Site {
    /**
     * Answers a request. It is called on the port's one thread, so it must not wait.
     *
     * @param caller null if the port has TLS and the caller showed no trusted certificate
     */
    CompletableFuture<Page> get(Target target, @Nullable Principal caller);
}
