package io.quorate.examples.kv;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.Replica;
import io.quorate.examples.kv.proto.Command;
import io.quorate.examples.kv.proto.Contents;
import io.quorate.examples.kv.proto.KvGrpc;
import io.quorate.examples.kv.proto.Receipt;
import io.quorate.examples.kv.proto.Update;
import io.quorate.examples.kv.proto.Value;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Leads one partition under one leader epoch, one command at a time. */
record Leader(Leadership leadership, Store store, Channels channels) {
    private static final long FOLLOWER_TIMEOUT_MS = 2000;

    /** A get goes to the followers too. That shows that no other leader has taken over, and that the value is safe. */
    synchronized Value execute(Command command) {
        Value value = store.get(epoch(), command.getKey());
        if (!replicate(command)) {
            throw Status.UNAVAILABLE
                    .withDescription("Too few replicas have confirmed it.")
                    .asRuntimeException();
        }
        return value;
    }

    /** Brings back the replicas that are out of sync, which commands leave out. */
    void repair() {
        for (Replica other : leadership.partition().others()) {
            if (other.active() && !leadership.required().contains(other.id()) && answers(other)) {
                catchUp(other);
            }
        }
    }

    /** Asked outside the lock, so that commands do not wait for a replica that is not there. */
    private boolean answers(Replica follower) {
        try {
            send(follower, Contents.newBuilder().setLeaderEpoch(epoch()).build(), false);
            return true;
        } catch (StatusRuntimeException e) {
            return false;
        }
    }

    private synchronized void catchUp(Replica follower) {
        bringUpToDate(follower, Contents.newBuilder().setLeaderEpoch(epoch()).build());
    }

    private boolean replicate(Command command) {
        Contents change = store.append(epoch(), command);
        var holders = new HashSet<>(Set.of(leadership.partition().self().id()));
        for (Replica follower : leadership.partition().others()) {
            if (follower.active() && leadership.required().contains(follower.id()) && bringUpToDate(follower, change)) {
                holders.add(follower.id());
            }
        }
        return leadership.mayAcknowledge(holders);
    }

    @CanIgnoreReturnValue
    private boolean bringUpToDate(Replica follower, Contents change) {
        try {
            Receipt receipt = send(follower, change, false);
            if (!receipt.getApplied()) {
                receipt = send(follower, store.copy(epoch()), true);
            }
            if (receipt.getApplied()) {
                // It has everything, and the lock keeps any other command from being acknowledged meanwhile.
                leadership.reportInSync(follower.id(), receipt.getBrokerEpoch());
            }
            return receipt.getApplied();
        } catch (StatusRuntimeException e) {
            // If it is this leader that is behind, the quorum refuses the report.
            leadership.reportOutOfSync(follower.id());
            return false;
        }
    }

    private Receipt send(Replica follower, Contents contents, boolean whole) {
        String partition = leadership.partition().id().toString();
        return KvGrpc.newBlockingStub(channels.to(follower.address()))
                .withDeadlineAfter(FOLLOWER_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                .replicate(Update.newBuilder()
                        .setPartition(partition)
                        .setContents(contents)
                        .setWhole(whole)
                        .build());
    }

    private int epoch() {
        return leadership.partition().leaderEpoch();
    }
}
