package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import com.google.protobuf.UnknownFieldSet;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.BrokerListener;
import io.quorate.proto.api.BrokerRegistered;
import io.quorate.proto.api.FeatureRange;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.RegisterBrokerRecord;
import io.quorate.proto.log.Sweep;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Lets brokers in, one incarnation at a time under each id. */
final class Registrations {
    private static final int MAX_PORT = 65_535;
    private static final int SECURITY_PROTOCOLS = 4;
    private static final CharMatcher HOST_CHARS = Text.LETTERS_AND_DIGITS.or(CharMatcher.anyOf(".-_:%"));

    private final History history;
    private final Sessions sessions;

    Registrations(History history, Sessions sessions) {
        this.history = history;
        this.sessions = sessions;
    }

    /** The broker that a request claims to come from, if that incarnation is still the registered one. */
    static Broker sender(MetadataImage tip, int brokerId, long brokerEpoch) {
        Broker broker = tip.broker(brokerId);
        if (broker == null || broker.epoch() != brokerEpoch) {
            throw new Refusal(
                    Reason.STALE_BROKER_EPOCH,
                    "Broker " + brokerId + " is not registered under epoch " + brokerEpoch
                            + ". Register again, unless another process has taken the id.");
        }
        return broker;
    }

    Decision decide(MetadataImage tip, RegisterBroker request) {
        requireThisHistory(request.getHistory());
        requireWellFormed(request);
        List<UUID> directories = Directories.read(request.getLogDirectoriesList());
        Broker old = tip.broker(request.getBrokerId());
        if (old == null) {
            Limits.require(
                    "The cluster would have",
                    tip.brokers().size() + 1L,
                    "brokers",
                    Limits.MAX_BROKERS,
                    "Reuse an id, or unregister a broker.");
        } else if (old.incarnationId().equals(Uuids.fromProto(request.getIncarnationId()))) {
            return amend(old, request);
        } else {
            requireGone(old);
        }
        Directories.requireOwn(tip, request.getBrokerId(), directories);
        Collection<FeatureRange> features = Features.readSupported(tip, request.getFeaturesList());
        Records records = new Records();
        BrokerKinds.admit(tip, request, records);
        long epoch = tip.offset() + 1 + records.count();
        records.add(recordFor(
                RegisterBrokerRecord.newBuilder()
                        .setBrokerId(request.getBrokerId())
                        .setBrokerEpoch(epoch)
                        .setIncarnationId(Uuids.toProto(Uuids.fromProto(request.getIncarnationId())))
                        .setFenced(true)
                        .addAllLogDirectories(Uuids.toProtos(directories))
                        .addAllFeatures(features)
                        .addAllListeners(Lists.transform(request.getListenersList(), Registrations::known)),
                request));
        if (!followsCleanShutdown(old, request, directories) && tip.replicaCount(request.getBrokerId()) > 0) {
            records.add(MetadataRecord.newBuilder()
                    .setBrokerChange(BrokerChangeRecord.newBuilder()
                            .setBrokerId(request.getBrokerId())
                            .setBrokerEpoch(epoch)
                            .setSweep(Sweep.UNCLEAN_RESTART)));
        }
        return records.decision(Cause.BROKER_REGISTERED, registered(epoch));
    }

    /**
     * Only the broker knows whether all its data reached its disk, and it says so by naming its last epoch. That does not
     * vouch for a directory that has failed or been replaced.
     */
    private static boolean followsCleanShutdown(@Nullable Broker old, RegisterBroker request, List<UUID> directories) {
        return old != null
                && request.hasPreviousEpoch()
                && request.getPreviousEpoch() == old.epoch()
                && Set.copyOf(directories).equals(Set.copyOf(old.logDirectories()));
    }

    /** Features, listeners and directories stay, so that a late repeat cannot bring a failed directory back. */
    private static Decision amend(Broker broker, RegisterBroker request) {
        if (broker.host().equals(request.getHost())
                && broker.port() == request.getPort()
                && broker.rack().equals(request.getRack())) {
            return new Decision.Unchanged(registered(broker.epoch()));
        }
        if (broker.beingEvicted()) {
            throw stillLeaving(broker);
        }
        Records records = new Records();
        records.add(recordFor(broker.registration().toBuilder(), request));
        return records.decision(Cause.BROKER_REGISTERED, registered(broker.epoch()));
    }

    private static MetadataRecord.Builder recordFor(RegisterBrokerRecord.Builder record, RegisterBroker request) {
        return MetadataRecord.newBuilder()
                .setRegisterBroker(record.setHost(request.getHost())
                        .setPort(request.getPort())
                        .setRack(request.getRack()));
    }

    private static BrokerListener known(BrokerListener listener) {
        return listener.toBuilder()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                .build();
    }

    private static WriteResult registered(long epoch) {
        return WriteResult.newBuilder()
                .setBrokerRegistered(BrokerRegistered.newBuilder().setEpoch(epoch))
                .build();
    }

    /**
     * A new incarnation may have lost data, so it must not inherit the old one's place in any ISR. Kafka evicts the old
     * one in the registration's own batch; here that takes any number of batches, and the new one waits for them.
     */
    private void requireGone(Broker old) {
        boolean live = sessions.isLive(old);
        if (live && !sessions.isDisconnected(old)) {
            throw new Refusal(
                    Reason.DUPLICATE_BROKER_REGISTRATION,
                    "Broker " + old.id() + " has a live session at " + old.address()
                            + ". Use another id, or stop that process and wait for its session to expire.",
                    sessions.remainingMs(old));
        }
        if (live || !old.fenced() || old.beingEvicted()) {
            throw stillLeaving(old);
        }
    }

    private static Refusal stillLeaving(Broker broker) {
        return new Refusal(
                Reason.BUSY,
                "Broker " + broker.id() + " is still being taken out of its partitions. Try again shortly.");
    }

    private void requireThisHistory(History claimed) {
        if (!claimed.getClusterId().equals(history.getClusterId())) {
            throw new Refusal(
                    Reason.INCONSISTENT_CLUSTER_ID,
                    "The broker belongs to cluster " + quote(claimed.getClusterId()) + ", but this is "
                            + quote(history.getClusterId()) + ". Point it at its own quorum.");
        }
        if (!claimed.getFoundingId().equals(history.getFoundingId())) {
            throw new Refusal(
                    Reason.INCONSISTENT_CLUSTER_ID,
                    "The broker belongs to another founding of cluster " + quote(history.getClusterId())
                            + ". Point it at its own quorum, or start it with an empty data directory.");
        }
    }

    private static void requireWellFormed(RegisterBroker request) {
        if (request.getBrokerId() < 0) {
            throw invalid("Broker id " + request.getBrokerId() + " is negative. Use 0 or more.");
        }
        if (request.getIncarnationId().getHigh() == 0
                && request.getIncarnationId().getLow() == 0) {
            throw invalid("The broker has no incarnation id. Draw a random one each time that its process starts.");
        }
        requireAddress(request.getHost(), request.getPort());
        requireListeners(request.getListenersList());
        String rack = request.getRack();
        if (!rack.isEmpty() && !Text.isMadeOf(Text.PRINTABLE, Limits.MAX_RACK_CHARS, rack)) {
            throw invalid(quote(rack) + " is not a rack. Use at most " + Limits.MAX_RACK_CHARS
                    + " characters, and no control characters.");
        }
    }

    private static void requireListeners(List<BrokerListener> listeners) {
        Limits.require("The broker has", listeners.size(), "listeners", Limits.MAX_LISTENERS_PER_BROKER, "Use fewer.");
        Set<String> names = new HashSet<>();
        for (BrokerListener listener : listeners) {
            requireAddress(listener.getHost(), listener.getPort());
            int protocol = listener.getSecurityProtocol();
            if (!Text.isName(listener.getName())
                    || !names.add(listener.getName())
                    || protocol < 0
                    || protocol >= SECURITY_PROTOCOLS) {
                throw invalid("Listener " + quote(listener.getName())
                        + " is malformed or repeated. Give each its own name, and one of Kafka's security protocols.");
            }
        }
    }

    private static void requireAddress(String host, int port) {
        if (!Text.isMadeOf(HOST_CHARS, Limits.MAX_HOST_CHARS, host)) {
            throw invalid(quote(host) + " is not a host. Give a name or an IP address of 1 to " + Limits.MAX_HOST_CHARS
                    + " characters, with no brackets.");
        }
        if (port < 1 || port > MAX_PORT) {
            throw invalid("Port " + port + " is out of range. Use 1 to " + MAX_PORT + ".");
        }
    }

    private static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_REGISTRATION, message);
    }
}
