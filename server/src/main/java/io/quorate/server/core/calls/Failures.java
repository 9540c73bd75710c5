package io.quorate.server.core.calls;

import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.raft.store.StoreException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a query or a decision threw into its caller's answer. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    private Failures() {}

    /** A bug there has changed nothing. Were it to halt the node, the caller's retries would halt all the others too. */
    static Failure of(RuntimeException thrown) {
        if (thrown instanceof StoreException) {
            // That is this node's disk, and only a restart repairs it.
            throw thrown;
        }
        if (thrown instanceof Refusal refusal) {
            return refusal.failure();
        }
        LOG.error("A request hit a bug, and was refused", thrown);
        return Failure.newBuilder()
                .setReason(Reason.UNKNOWN_SERVER_ERROR)
                .setMessage("The request hit a bug in the controller, and changed nothing. Its log has the details.")
                .build();
    }
}
