package io.quorate.client.core;

import io.quorate.proto.RequestKinds;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.WriteId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A call from when it is made until its one outcome. */
final class PendingCall {
    final long id;
    final Consumer<Reply> onOutcome;
    final List<Answer> parts = new ArrayList<>(0);
    private final Request request;
    private final boolean once;
    private long afterOffset;
    long deadlineMs;
    boolean inFlight;

    /** An attempt may have had an effect, or may yet have one. */
    boolean inDoubt;

    @Nullable
    Failure lastFailure;

    PendingCall(long id, Request request, boolean once, Consumer<Reply> onOutcome) {
        this.id = id;
        this.request = request;
        this.once = once;
        this.onOutcome = onOutcome;
    }

    Request attempt(long clientId, long firstIncomplete, long knownOffset) {
        inFlight = true;
        Request.Builder attempt = request.toBuilder().setCallId(id);
        if (once) {
            // It has to precede every attempt that could run, so it stands still once one is in doubt.
            afterOffset = inDoubt ? afterOffset : knownOffset;
            WriteId writeId = WriteId.newBuilder()
                    .setClientId(clientId)
                    .setSequence(id)
                    .setFirstIncomplete(firstIncomplete)
                    .setAfterOffset(afterOffset)
                    .setRetry(inDoubt)
                    .build();
            attempt.setWrite(request.getWrite().toBuilder().setId(writeId).build());
        }
        return attempt.build();
    }

    /** A change of voters has no receipt, so the refusal of one attempt says nothing of an earlier one. */
    boolean isUnsettled() {
        return inDoubt && changesVoters();
    }

    boolean changesVoters() {
        return request.hasChangeQuorum() && RequestKinds.mayChange(request);
    }

    boolean awaitsBrokers() {
        return request.hasAwaitBrokers();
    }

    /** The attempt in flight will never be answered, or was answered with "unknown". */
    void lost() {
        inFlight = false;
        inDoubt = RequestKinds.mayChange(request);
        parts.clear();
    }
}
