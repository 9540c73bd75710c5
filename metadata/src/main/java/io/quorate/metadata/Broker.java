package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.ImmutableList;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.BrokerState;
import io.quorate.proto.log.RegisterBrokerRecord;
import io.quorate.proto.log.Sweep;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The latest incarnation of a registered broker, as of one image. */
public final class Broker {
    private final BrokerState state;
    private final UUID incarnationId;
    private final String address;
    private final ImmutableList<UUID> logDirectories;

    Broker(BrokerState state) {
        verify(state.getSweep() != Sweep.UNRECOGNIZED, "sweep %s needs a newer Quorate", state.getSweepValue());
        this.state = state;
        incarnationId = Uuids.fromProto(registration().getIncarnationId());
        address = (host().contains(":") ? "[" + host() + "]" : host()) + ":" + port();
        logDirectories = Uuids.fromProtos(registration().getLogDirectoriesList());
    }

    static Broker registered(RegisterBrokerRecord record, @Nullable Broker old, long offset) {
        BrokerState.Builder state = old != null && old.epoch() == record.getBrokerEpoch()
                ? old.state.toBuilder()
                : BrokerState.newBuilder().setCordoned(old != null && old.cordoned());
        return new Broker(state.setRegistration(record)
                .setRegisteredAt(offset)
                .setChangedAt(offset)
                .build());
    }

    Broker after(BrokerChangeRecord change, long offset) {
        BrokerState.Builder next = state.toBuilder().setChangedAt(offset);
        RegisterBrokerRecord.Builder registration = next.getRegistrationBuilder();
        if (change.hasFenced()) {
            registration.setFenced(change.getFenced());
        }

        if (change.getShuttingDown()) {
            registration.setShuttingDown(true);
        }
        if (change.hasCordoned()) {
            next.setCordoned(change.getCordoned());
        }
        if (change.hasSweep()) {
            next.setSweepValue(change.getSweepValue());
        }
        if (change.hasLogDirectories()) {
            registration
                    .clearLogDirectories()
                    .addAllLogDirectories(change.getLogDirectories().getIdsList());
        }
        return new Broker(next.build());
    }

    public int id() {
        return registration().getBrokerId();
    }

    /** The offset of this incarnation's first registration. */
    public long epoch() {
        return registration().getBrokerEpoch();
    }

    public UUID incarnationId() {
        return incarnationId;
    }

    public String host() {
        return registration().getHost();
    }

    public int port() {
        return registration().getPort();
    }

    /** {@code host:port}, with an IPv6 host in brackets. */
    public String address() {
        return address;
    }

    /** Whether it is one of Apache Kafka's. */
    public boolean isKafka() {
        return registration().getListenersCount() > 0;
    }

    /** Empty if it has none. */
    public String rack() {
        return registration().getRack();
    }

    /** Those that have not failed. Empty unless the broker tells its disks apart. */
    public ImmutableList<UUID> logDirectories() {
        return logDirectories;
    }

    public boolean fenced() {
        return registration().getFenced();
    }

    /** Whether it has asked to shut down. That stays true for the rest of the incarnation. */
    public boolean shuttingDown() {
        return registration().getShuttingDown();
    }

    /** Whether it may be elected, and may join an in-sync replica set. */
    public boolean active() {
        return !fenced() && !shuttingDown();
    }

    /** Whether it is to be given no new replica. */
    public boolean cordoned() {
        return state.getCordoned();
    }

    /** Whether its shutdown is complete. Only a new incarnation can be active again. */
    public boolean stopped() {
        return fenced() && shuttingDown();
    }

    /** The work on partitions that its last change of state has yet to bring about. */
    public Sweep sweep() {
        return state.getSweep();
    }

    /** Whether it is no longer active, but may still be shown as a leader, as in sync or as eligible. */
    public boolean beingEvicted() {
        return switch (sweep()) {
            case CLEAN_EVICTION, UNCLEAN_EVICTION, UNCLEAN_RESTART, UNREGISTRATION -> true;
            case NO_SWEEP, ELECTION, DIRECTORY_EVICTION, UNRECOGNIZED -> false;
        };
    }

    /** The last offset of the batch that last registered it. */
    public long registeredAt() {
        return state.getRegisteredAt();
    }

    /** The last offset of the batch that last changed it. */
    public long changedAt() {
        return state.getChangedAt();
    }

    /** Its registration, with every later change folded in. */
    public RegisterBrokerRecord registration() {
        return state.getRegistration();
    }

    BrokerState state() {
        return state;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Broker that && state.equals(that.state);
    }

    @Override
    public int hashCode() {
        return state.hashCode();
    }

    @Override
    public String toString() {
        return "Broker[" + id() + " at " + address + ", epoch " + epoch() + (fenced() ? ", fenced" : "")
                + (shuttingDown() ? ", shutting down" : "") + ", " + sweep() + "]";
    }
}
