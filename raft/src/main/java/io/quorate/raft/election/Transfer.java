package io.quorate.raft.election;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.TimeoutNow;
import io.quorate.raft.state.Outbox;
import io.quorate.raft.state.Timing;

/** A leader's attempt to hand over (thesis §3.10). It takes no proposals meanwhile, so the target can catch up. */
public final class Transfer {
    private final Replica target;
    private final Outbox outbox;
    private final Timing timing;
    private final long deadlineMs;
    private long nextPromptAtMs;

    public Transfer(Replica target, Outbox outbox, Timing timing, long nowMs) {
        this.target = target;
        this.outbox = outbox;
        this.timing = timing;
        this.deadlineMs = nowMs + timing.patienceMs();
    }

    public Replica target() {
        return target;
    }

    public boolean hasExpired(long nowMs) {
        return nowMs >= deadlineMs;
    }

    /** Tells the target, which has the whole log, to campaign. */
    public void prompt(long nowMs) {
        if (nowMs >= nextPromptAtMs) {
            nextPromptAtMs = nowMs + timing.heartbeatMs();
            outbox.send(target, PeerMessage.newBuilder().setTimeoutNow(TimeoutNow.getDefaultInstance()));
        }
    }
}
