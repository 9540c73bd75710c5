package io.quorate.server.core.calls;

import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.state.CommittedState;
import java.util.ArrayList;
import java.util.List;

/** Requests to hand over leadership. They outlast this node's own, since only its end shows whether they worked. */
final class Transfers {
    private record Waiting(Call call, Replica target, long deadlineMs) {}

    private final Raft raft;
    private final CommittedState state;
    private final Timing timing;
    private final List<Waiting> waiting = new ArrayList<>();

    Transfers(Raft raft, CommittedState state, Timing timing) {
        this.raft = raft;
        this.state = state;
        this.timing = timing;
    }

    void start(Call call, Leadership leadership, long nowMs) {
        int nodeId = call.request().getTransfer().getNodeId();
        Replica target = raft.roster().voterWithId(nodeId);
        if (target == null) {
            call.fail(
                    Reason.VOTER_NOT_FOUND,
                    "No voter has the id %d. `quorate quorum status` lists them.".formatted(nodeId));
        } else if (target.equals(raft.self())) {
            leadership.confirm(call, Reply.newBuilder().setResult(result()));
        } else if (raft.followers().stream()
                .anyMatch(follower -> follower.replica().equals(target) && follower.isSilent(nowMs))) {
            call.fail(
                    Reason.TRANSFER_FAILED,
                    "Voter %d is not in touch with the leader. Start it, or choose another.".formatted(nodeId));
        } else {
            raft.transferTo(target, nowMs);
            waiting.add(new Waiting(call, target, nowMs + 2 * timing.patienceMs()));
        }
    }

    void settle(long nowMs) {
        if (!waiting.isEmpty()) {
            waiting.removeIf(transfer -> settle(transfer, nowMs));
        }
    }

    private boolean settle(Waiting transfer, long nowMs) {
        int nodeId = transfer.target().getNodeId();
        if (transfer.target().equals(raft.leader())) {
            transfer.call().succeed(result());
        } else if (raft.canPropose()) {
            transfer.call()
                    .fail(
                            Reason.TRANSFER_FAILED,
                            "Voter %d did not take over in time. Check its log.".formatted(nodeId));
        } else if (nowMs >= transfer.deadlineMs()) {
            transfer.call().fail(Reason.OUTCOME_UNKNOWN, "Voter %d was not seen to take over.".formatted(nodeId));
        } else {
            return false;
        }
        return true;
    }

    private WriteResult result() {
        return WriteResult.newBuilder().setOffset(state.image().offset()).build();
    }
}
