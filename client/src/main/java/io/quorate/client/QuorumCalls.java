package io.quorate.client;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.VerifyQuorum;
import io.quorate.proto.api.WriteResult;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Calls on the quorum itself, which a controller answers after a while even if they are not over. */
final class QuorumCalls {
    private final ClientThread thread;
    private final Duration timeout;

    QuorumCalls(ClientThread thread, Duration timeout) {
        this.thread = thread;
        this.timeout = timeout;
    }

    /** Ties the change to the voters that it was planned for, so that no delayed copy of it can undo a later one. */
    CompletableFuture<WriteResult> change(ChangeQuorum change) {
        if (change.getDryRun() || change.hasIfVersion()) {
            return persist(change, deadline());
        }
        return persist(change.toBuilder().setDryRun(true).build(), deadline())
                .thenCompose(plan -> change(change.toBuilder()
                        .setIfVersion(plan.getQuorumChanged().getVersion())
                        .build()));
    }

    private CompletableFuture<WriteResult> persist(ChangeQuorum change, long deadlineNanos) {
        return thread.call(Request.newBuilder().setChangeQuorum(change), Reply::getResult)
                .exceptionallyCompose(thrown -> {
                    Reason reason =
                            thrown instanceof QuorateException failure ? failure.reason() : Reason.REASON_UNSPECIFIED;
                    if (reason == Reason.VOTER_CATCHING_UP) {
                        return persist(change, deadline());
                    }
                    // A controller that was started a moment ago may not be up yet.
                    return reason == Reason.VOTER_NOT_READY && !hasPassed(deadlineNanos)
                            ? persist(change, deadlineNanos)
                            : CompletableFuture.failedFuture(thrown);
                });
    }

    CompletableFuture<WriteResult> verify() {
        return verify(VerifyQuorum.getDefaultInstance(), deadline());
    }

    private CompletableFuture<WriteResult> verify(VerifyQuorum request, long deadlineNanos) {
        return thread.call(Request.newBuilder().setVerifyQuorum(request), Reply::getResult)
                .thenCompose(result -> {
                    QuorumVerified verified = result.getQuorumVerified();
                    return verified.getComplete() || !verified.getConsistent() || hasPassed(deadlineNanos)
                            ? CompletableFuture.completedFuture(result)
                            : verify(
                                    VerifyQuorum.newBuilder()
                                            .setMarker(result.getOffset())
                                            .build(),
                                    deadlineNanos);
                });
    }

    private long deadline() {
        return System.nanoTime() + timeout.toNanos();
    }

    private static boolean hasPassed(long deadlineNanos) {
        return System.nanoTime() - deadlineNanos >= 0;
    }
}
