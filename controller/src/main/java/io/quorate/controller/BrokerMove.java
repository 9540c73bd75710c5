package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Sweep;
import java.util.List;

/** A change of a broker's state. Each is one record, which also logs the sweep that {@link Sweeps} is to carry out. */
enum BrokerMove {
    UNFENCE(Cause.BROKER_UNFENCED, Sweep.ELECTION),
    FENCE_ON_REQUEST(Cause.FENCE_REQUESTED, Sweep.CLEAN_EVICTION),
    FENCE_FOR_SILENCE(Cause.SESSION_EXPIRED, Sweep.UNCLEAN_EVICTION),
    FENCE_FOR_BROKEN_STREAM(Cause.CONNECTION_LOST, Sweep.UNCLEAN_EVICTION),
    BEGIN_SHUTDOWN(Cause.SHUTDOWN_BEGUN, Sweep.CLEAN_EVICTION),
    COMPLETE_SHUTDOWN(Cause.SHUTDOWN_COMPLETED, Sweep.CLEAN_EVICTION);

    private final Cause cause;
    private final Sweep sweep;

    BrokerMove(Cause cause, Sweep sweep) {
        this.cause = cause;
        this.sweep = sweep;
    }

    /** A change for this incarnation that changes nothing yet. */
    static BrokerChangeRecord.Builder changeOf(Broker broker) {
        return BrokerChangeRecord.newBuilder().setBrokerId(broker.id()).setBrokerEpoch(broker.epoch());
    }

    boolean leavesFenced() {
        return this != UNFENCE && this != BEGIN_SHUTDOWN;
    }

    Decision.Append make(MetadataImage tip, Broker broker, WriteResult result) {
        BrokerChangeRecord.Builder change = changeOf(broker);
        if (leavesFenced() != broker.fenced()) {
            change.setFenced(leavesFenced());
        }
        if ((this == BEGIN_SHUTDOWN || this == COMPLETE_SHUTDOWN) && !broker.shuttingDown()) {
            change.setShuttingDown(true);
        }
        if (startsSweep(broker)) {
            change.setSweep(tip.replicaCount(broker.id()) > 0 ? sweep : Sweep.NO_SWEEP);
        }
        return new Decision.Append(
                cause,
                List.of(MetadataRecord.newBuilder().setBrokerChange(change).build()),
                result);
    }

    /** A broker that was inactive already has had its eviction, or is having it, which a crash then makes unclean. */
    private boolean startsSweep(Broker broker) {
        return this == UNFENCE || broker.active() || (broker.beingEvicted() && sweep == Sweep.UNCLEAN_EVICTION);
    }
}
