package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.HeartbeatResult;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Sweep;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves a registered broker between its states, as its heartbeats ask or its silence demands.
 *
 * <pre>
 * fenced        -> active         it has caught up, and its eviction is over
 * active        -> fenced         it asks to be, or its session expires
 * active        -> shutting down  it asks to shut down, and leads something
 * shutting down -> stopped        every active broker knows its successors, or its session expires
 * any           -> stopped        it asks to shut down, and is fenced, asks to be, or leads nothing
 * </pre>
 *
 * Each move is one record, which also logs the sweep that {@link Sweeps} is then to carry out.
 */
final class Heartbeats {
    private final Sessions sessions;

    Heartbeats(Sessions sessions) {
        this.sessions = sessions;
    }

    Decision decide(MetadataImage tip, Heartbeat heartbeat) {
        Broker broker = Registrations.sender(tip, heartbeat.getBrokerId(), heartbeat.getBrokerEpoch());
        boolean caughtUp = heartbeat.getAppliedOffset() >= broker.registeredAt();
        Cause move = nextMove(tip, broker, heartbeat, caughtUp);
        if (move == null) {
            return new Decision.Unchanged(result(caughtUp, broker.fenced(), broker.shuttingDown()));
        }
        BrokerChangeRecord change = changeFor(move, tip, broker);
        boolean shuttingDown = broker.shuttingDown() || change.getShuttingDown();
        boolean fenced = change.hasFenced() ? change.getFenced() : broker.fenced();
        return new Decision.Append(move, recordsOf(change), result(caughtUp, fenced, shuttingDown));
    }

    /** Fences one broker whose session has run out, if there is one. */
    Decision.@Nullable Append fenceNextExpired(MetadataImage tip) {
        for (Sessions.Expiry expiry = sessions.takeExpired(); expiry != null; expiry = sessions.takeExpired()) {
            Broker broker = tip.broker(expiry.brokerId());
            if (broker != null && broker.epoch() == expiry.brokerEpoch() && !broker.fenced()) {
                return new Decision.Append(expiry.cause(), recordsOf(changeFor(expiry.cause(), tip, broker)));
            }
        }
        return null;
    }

    private @Nullable Cause nextMove(MetadataImage tip, Broker broker, Heartbeat heartbeat, boolean caughtUp) {
        if (broker.stopped()) {
            return null;
        }
        if (broker.shuttingDown()) {
            return hasHandedOver(tip, broker) ? Cause.SHUTDOWN_COMPLETED : null;
        }
        if (heartbeat.getWantsShutdown()) {
            boolean handsOver = !broker.fenced() && !heartbeat.getWantsFence() && tip.leaderCount(broker.id()) > 0;
            return handsOver ? Cause.SHUTDOWN_BEGUN : Cause.SHUTDOWN_COMPLETED;
        }
        if (heartbeat.getWantsFence()) {
            return broker.fenced() ? null : Cause.FENCE_REQUESTED;
        }
        // A heartbeat can wait in a queue until its session is over. Unfenced by that one, a dead broker would have
        // no session left to expire.
        boolean mayReturn = broker.fenced() && caughtUp && !broker.beingEvicted() && sessions.isLive(broker);
        return mayReturn ? Cause.BROKER_UNFENCED : null;
    }

    /** Until the others have seen its sweep end, they may still send clients to this broker. */
    private boolean hasHandedOver(MetadataImage tip, Broker leaving) {
        return !leaving.beingEvicted()
                && tip.brokers().stream()
                        .filter(Broker::active)
                        .allMatch(other -> sessions.appliedOffset(other) >= leaving.changedAt());
    }

    private static BrokerChangeRecord changeFor(Cause move, MetadataImage tip, Broker broker) {
        BrokerChangeRecord.Builder change = Sweeps.changeOf(broker);
        Sweep sweep = switch (move) {
            case BROKER_UNFENCED -> Sweep.ELECTION;
            case SESSION_EXPIRED, CONNECTION_LOST -> Sweep.UNCLEAN_EVICTION;
            default -> Sweep.CLEAN_EVICTION;
        };
        boolean fenced = move != Cause.BROKER_UNFENCED && move != Cause.SHUTDOWN_BEGUN;
        if (fenced != broker.fenced()) {
            change.setFenced(fenced);
        }
        change.setShuttingDown(!broker.shuttingDown() && (move == Cause.SHUTDOWN_BEGUN || move == Cause.SHUTDOWN_COMPLETED));
        // A broker that was already inactive has had its eviction, or is having it; a crash only makes that unclean.
        boolean needsSweep = sweep == Sweep.ELECTION
                || broker.active()
                || (broker.beingEvicted() && sweep == Sweep.UNCLEAN_EVICTION);
        if (needsSweep) {
            change.setSweep(tip.replicaCount(broker.id()) > 0 ? sweep : Sweep.NO_SWEEP);
        }
        return change.build();
    }

    private static List<MetadataRecord> recordsOf(BrokerChangeRecord change) {
        return List.of(MetadataRecord.newBuilder().setBrokerChange(change).build());
    }

    private static WriteResult result(boolean caughtUp, boolean fenced, boolean shuttingDown) {
        return WriteResult.newBuilder()
                .setHeartbeat(HeartbeatResult.newBuilder()
                        .setCaughtUp(caughtUp)
                        .setFenced(fenced)
                        .setShouldShutDown(fenced && shuttingDown))
                .build();
    }
}
