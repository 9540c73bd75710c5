package io.quorate.server.core.calls;

import com.google.common.collect.Maps;
import io.quorate.controller.KafkaVoters;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.raft.Member;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One term's requests to change the voters. Each waits a while for its newcomers, and then for its change to end. */
final class QuorumChanges {
    private static final int MAX_WAITING = 64;

    private record Begun(Call call, VoterPlan plan, List<String> kafkaAddresses) {}

    private final Raft raft;
    private final Tip tip;
    private final NodeView view;

    /** Gives an answer that changed nothing, once it is certain to be the leader's. */
    private final BiConsumer<Call, Reply.Builder> confirm;

    private final List<Call> waiting = new ArrayList<>();
    private @Nullable Begun begun;

    QuorumChanges(Raft raft, Tip tip, NodeView view, BiConsumer<Call, Reply.Builder> confirm) {
        this.raft = raft;
        this.tip = tip;
        this.view = view;
        this.confirm = confirm;
    }

    void add(Call call) {
        if (waiting.size() < MAX_WAITING) {
            waiting.add(call);
        } else {
            failBusy(call);
        }
    }

    /** Answers the change that has ended, if one has. */
    void release(long offset) {
        // Its two entries: into joint consensus, and out of it.
        long version = begun == null ? 0 : begun.plan().present().getVersion() + 2;
        if (begun != null && raft.roster().committed().getVersion() >= version) {
            begun.call()
                    .succeed(WriteResult.newBuilder()
                            .setOffset(offset)
                            .setQuorumChanged(
                                    begun.plan().toResult(version).addAllKafkaAddresses(begun.kafkaAddresses()))
                            .build());
            begun = null;
        }
    }

    /** Begins what is ready, and gives up on the calls that arrived before that time. */
    void advance(long arrivedBeforeMs, long nowMs) {
        if (begun != null && begun.call().arrivedAtMs() < arrivedBeforeMs) {
            failBegun("The change has begun, and is not yet over.");
        }
        waiting.removeIf(call -> call.caller().isGone() || settle(call, call.arrivedAtMs() < arrivedBeforeMs, nowMs));
    }

    private boolean settle(Call call, boolean overdue, long nowMs) {
        if (begun != null || !raft.canChangeVoters()) {
            if (overdue) {
                failBusy(call);
            }
            return overdue;
        }
        try {
            begin(call, VoterPlan.of(raft.roster().inForce(), call.request().getChangeQuorum()), nowMs);
            return true;
        } catch (Refusal refusal) {
            boolean settled = overdue || !mayPass(refusal.failure().getReason());
            if (settled) {
                confirm.accept(call, Reply.newBuilder().setFailure(refusal.failure()));
            }
            return settled;
        }
    }

    private static boolean mayPass(Reason reason) {
        return reason == Reason.NO_LIVE_MAJORITY
                || reason == Reason.VOTER_NOT_READY
                || reason == Reason.VOTER_CATCHING_UP;
    }

    private void begin(Call call, VoterPlan plan, long nowMs) {
        var rollCall = new RollCall(raft, plan, call.arrivedAtMs(), nowMs);
        rollCall.checkMajority();
        if (plan.changesNothing() || call.request().getChangeQuorum().getDryRun()) {
            // Newcomers need not be up yet, so only the addresses that are known count.
            var _ = KafkaVoters.addressesAfterChange(
                    tip.image(), Maps.toMap(plan.wanted().keySet(), _ -> ""));
            var result = WriteResult.newBuilder()
                    .setOffset(tip.image().offset())
                    .setQuorumChanged(plan.toResult(plan.present().getVersion()));
            confirm.accept(call, Reply.newBuilder().setResult(result));
        } else {
            List<Member> members = rollCall.members();
            SortedMap<Integer, String> forKafka = new TreeMap<>();
            for (Member member : members) {
                Replica replica = member.getReplica();
                String address = view.kafkaAddressOf(replica);
                if (!raft.roster().voters().contains(replica)) {
                    KafkaVoters.requireFit(tip.image(), replica.getNodeId(), !address.isEmpty());
                }
                forKafka.put(replica.getNodeId(), address);
            }
            List<String> kafkaAddresses = KafkaVoters.addressesAfterChange(tip.image(), forKafka);
            raft.changeVoters(members);
            begun = new Begun(call, plan, kafkaAddresses);
        }
    }

    void abandon() {
        failBegun("The leader changed before the change was over.");
        waiting.forEach(call -> call.fail(Reason.QUORUM_UNAVAILABLE, Leadership.DEPOSED));
    }

    private void failBegun(String why) {
        if (begun != null) {
            begun.call().fail(Reason.OUTCOME_UNKNOWN, why);
            begun = null;
        }
    }

    private static void failBusy(Call call) {
        call.fail(Reason.BUSY, "Another change of the voters is under way. Retry shortly.");
    }
}
