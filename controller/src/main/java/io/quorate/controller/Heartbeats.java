package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.HeartbeatResult;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.DirectoryIds;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Sweep;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a registered broker's next state, as its heartbeats ask or its silence demands.
 *
 * <pre>
 * fenced         to active         it has caught up, and its eviction is over
 * active         to fenced         it asks to be, its last log directory fails, or its session ends
 * active         to shutting down  it asks to shut down, and leads something
 * active, fenced to stopped        it asks to shut down, and leads nothing, is fenced or asks to be
 * shutting down  to stopped        every active broker has seen its eviction end, or its session ends
 * </pre>
 *
 * Stopped is final for an incarnation, and is logged. So no late heartbeat undoes it, even under another leader.
 */
final class Heartbeats {
    private final Sessions sessions;

    Heartbeats(Sessions sessions) {
        this.sessions = sessions;
    }

    Decision decide(MetadataImage tip, Heartbeat heartbeat) {
        Broker broker = Registrations.sender(tip, heartbeat.getBrokerId(), heartbeat.getBrokerEpoch());
        boolean caughtUp =
                heartbeat.getAppliedOffset() >= Math.max(broker.registeredAt(), missedThrough(broker, heartbeat));
        List<UUID> working = Directories.working(broker, heartbeat);
        boolean lostDirectories = working.size() < broker.logDirectories().size();
        if (lostDirectories && !working.isEmpty()) {
            return keepOnly(working, broker, reply(broker, null, caughtUp));
        }
        // An empty list of directories would read as "not known", so a broker that has lost them all is fenced.
        BrokerMove move = nextMove(tip, broker, heartbeat, caughtUp, heartbeat.getWantsFence() || lostDirectories);
        WriteResult result = reply(broker, move, caughtUp);
        return move == null ? new Decision.Unchanged(result) : move.make(tip, broker, result);
    }

    /**
     * A broker that was away has missed changes that nobody waited for it to apply, such as the removal of an ACL. One of
     * Kafka's asks to stay fenced until it hears that it has caught up, which under steady writes it never would.
     */
    private long missedThrough(Broker broker, Heartbeat heartbeat) {
        return broker.isKafka() && heartbeat.getWantsFence() ? -1 : sessions.returnedAt(broker);
    }

    private static WriteResult reply(Broker broker, @Nullable BrokerMove move, boolean caughtUp) {
        return WriteResult.newBuilder()
                .setHeartbeat(HeartbeatResult.newBuilder()
                        .setCaughtUp(caughtUp)
                        .setFenced(move == null ? broker.fenced() : move.leavesFenced())
                        .setShouldShutDown(broker.stopped() || move == BrokerMove.COMPLETE_SHUTDOWN))
                .build();
    }

    /** Any change of state waits for the next heartbeat, so that no election counts on a failed directory. */
    private static Decision keepOnly(List<UUID> directories, Broker broker, WriteResult result) {
        BrokerChangeRecord.Builder change = BrokerMove.changeOf(broker)
                .setLogDirectories(DirectoryIds.newBuilder().addAllIds(Uuids.toProtos(directories)));
        if (broker.active()) {
            change.setSweep(Sweep.DIRECTORY_EVICTION);
        }
        return new Decision.Append(
                Cause.DIRECTORY_FAILED,
                List.of(MetadataRecord.newBuilder().setBrokerChange(change).build()),
                result);
    }

    /** Fences one broker whose session has run out, if there is one. */
    Decision.@Nullable Append fenceNextExpired(MetadataImage tip) {
        for (Sessions.Expiry expiry = sessions.takeExpired(); expiry != null; expiry = sessions.takeExpired()) {
            Broker broker = tip.broker(expiry.brokerId());
            if (broker != null && broker.epoch() == expiry.brokerEpoch() && !broker.fenced()) {
                BrokerMove move =
                        expiry.streamBroke() ? BrokerMove.FENCE_FOR_BROKEN_STREAM : BrokerMove.FENCE_FOR_SILENCE;
                return move.make(tip, broker, WriteResult.getDefaultInstance());
            }
        }
        return null;
    }

    private @Nullable BrokerMove nextMove(
            MetadataImage tip, Broker broker, Heartbeat heartbeat, boolean caughtUp, boolean wantsFence) {
        if (broker.stopped()) {
            return null;
        }
        if (broker.shuttingDown()) {
            return hasHandedOver(tip, broker) ? BrokerMove.COMPLETE_SHUTDOWN : null;
        }
        if (heartbeat.getWantsShutdown()) {
            boolean handsOver = !broker.fenced() && !wantsFence && tip.leaderCount(broker.id()) > 0;
            return handsOver ? BrokerMove.BEGIN_SHUTDOWN : BrokerMove.COMPLETE_SHUTDOWN;
        }
        if (wantsFence) {
            return broker.fenced() ? null : BrokerMove.FENCE_ON_REQUEST;
        }
        // A heartbeat can wait in a queue until its session is over. Unfenced by that one, a dead broker would have
        // no session left to expire.
        boolean mayReturn = broker.fenced() && caughtUp && !broker.beingEvicted() && sessions.isLive(broker);
        return mayReturn ? BrokerMove.UNFENCE : null;
    }

    /** Until the others have seen its sweep end, they may still send clients to this broker. */
    private boolean hasHandedOver(MetadataImage tip, Broker leaving) {
        return !leaving.beingEvicted() && sessions.slowestOffset(tip, Broker::active) >= leaving.changedAt();
    }
}
