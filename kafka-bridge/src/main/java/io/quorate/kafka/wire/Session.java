package io.quorate.kafka.wire;

import io.quorate.proto.api.Principal;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.protocol.ApiMessage;

/** Answers the requests of one connection, one at a time and on the port's thread. */
public interface Session {
    /** A failure closes the connection. */
    CompletableFuture<? extends ApiMessage> answer(Frame frame, Principal caller);

    void closed();
}
