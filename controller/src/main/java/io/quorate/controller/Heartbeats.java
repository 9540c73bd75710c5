package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.HeartbeatResult;
import io.quorate.proto.api.WriteResult;
import org.jspecify.annotations.Nullable;

/**
 * Chooses a registered broker's next state, as its heartbeats ask or its silence demands.
 *
 * <pre>
 * fenced         to active         it has caught up, and its eviction is over
 * active         to fenced         it asks to be, or its session ends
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
        boolean caughtUp = heartbeat.getAppliedOffset() >= broker.registeredAt();
        BrokerMove move = nextMove(tip, broker, heartbeat, caughtUp);
        WriteResult result = WriteResult.newBuilder()
                .setHeartbeat(HeartbeatResult.newBuilder()
                        .setCaughtUp(caughtUp)
                        .setFenced(move == null ? broker.fenced() : move.leavesFenced())
                        .setShouldShutDown(broker.stopped() || move == BrokerMove.COMPLETE_SHUTDOWN))
                .build();
        return move == null ? new Decision.Unchanged(result) : move.make(tip, broker, result);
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

    private @Nullable BrokerMove nextMove(MetadataImage tip, Broker broker, Heartbeat heartbeat, boolean caughtUp) {
        if (broker.stopped()) {
            return null;
        }
        if (broker.shuttingDown()) {
            return hasHandedOver(tip, broker) ? BrokerMove.COMPLETE_SHUTDOWN : null;
        }
        if (heartbeat.getWantsShutdown()) {
            boolean handsOver = !broker.fenced() && !heartbeat.getWantsFence() && tip.leaderCount(broker.id()) > 0;
            return handsOver ? BrokerMove.BEGIN_SHUTDOWN : BrokerMove.COMPLETE_SHUTDOWN;
        }
        if (heartbeat.getWantsFence()) {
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
