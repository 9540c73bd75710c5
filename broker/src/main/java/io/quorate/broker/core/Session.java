package io.quorate.broker.core;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Iterables;
import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.metadata.Broker;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.Write;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Ticker;
import java.util.OptionalLong;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's standing with the quorum: it registers, heartbeats, and hands over its partitions before it stops. */
final class Session {
    private static final Logger LOG = LoggerFactory.getLogger(Session.class);
    private static final long UNREGISTERED = -1;
    private static final long MAX_INTERVAL_MS = 1000;

    /** The interval while some broker waits on heartbeats: this one to be let in, or any to be let go. */
    private static final long EAGER_INTERVAL_MS = 50;

    private static final int RENEWALS_OF_A_LIVE_RIVAL = 5;
    private static final long SHUTDOWN_SILENCE_MS = 3000;
    private static final long MAX_SHUTDOWN_MS = 30_000;

    private record Claim(OptionalLong previousEpoch) {}

    private final BrokerProfile profile;
    private final Calls calls;
    private final Ticker clock;
    private final HostFeed host;
    private final Controllers controllers;
    private final RandomGenerator random;
    private Uuid incarnationId;

    /** Null until it is known whether this start counts as a clean one. */
    private @Nullable Claim claim;

    private @Nullable NodeStatus quorum;
    private long epoch = UNREGISTERED;
    private boolean active;
    private boolean anyShuttingDown;
    private long reportedOffset = -1;
    private boolean askedForFence;
    private int callsInFlight;
    private long sentAtMs = -MAX_INTERVAL_MS;
    private long answeredAtMs;
    private long streamVersion;
    private long rivalTerm;
    private long rivalRemainingMs;
    private int rivalRenewals;
    private @Nullable Consumer<OptionalLong> onShutDown;
    private long shutdownSinceMs;
    private boolean ended;

    Session(BrokerProfile profile, HostFeed host, Calls calls, ClientContext context) {
        this.profile = profile;
        this.host = host;
        this.calls = calls;
        this.clock = context.clock();
        this.controllers = context.controllers();
        this.random = context.environment().random();
        this.incarnationId = Uuids.toProto(Uuids.random(random));
    }

    /** This process's registration in that image, or null if the image is from before it or after its replacement. */
    @Nullable
    Broker registrationIn(MetadataImage image) {
        Broker broker = image.broker(profile.id());
        return broker != null && broker.incarnationId().equals(Uuids.fromProto(incarnationId)) ? broker : null;
    }

    /** The epoch of the latest registration, or -1. */
    long epoch() {
        return epoch;
    }

    /** Registers from now on, naming the epoch of the last shutdown if that is to count as clean. */
    void begin(OptionalLong previousEpoch) {
        claim = new Claim(previousEpoch);
        tick();
    }

    /** Registers with nobody until {@link #rejoin}, as what was claimed of the old history may not hold in the new. */
    void awaitRestoredImage() {
        claim = null;
    }

    /**
     * Goes on under the backup's registration if that is this process's and the host still has what it vouches for.
     * Otherwise it comes back as a new incarnation, which the quorum takes out of every in-sync set first.
     */
    void rejoin(MetadataImage restored, OptionalLong previousEpoch) {
        if (previousEpoch.isPresent() && registrationIn(restored) != null) {
            epoch = previousEpoch.getAsLong();
        } else {
            incarnationId = Uuids.toProto(Uuids.random(random));
            epoch = UNREGISTERED;
        }
        active = false;
        rivalRemainingMs = 0;
        rivalRenewals = 0;
        begin(previousEpoch);
    }

    void onStatus(NodeStatus status) {
        quorum = status;
    }

    void onChange(MetadataImage image, MetadataDelta delta) {
        if (delta.changedBrokers().isEmpty()) {
            return;
        }
        anyShuttingDown = Iterables.any(image.brokers(), broker -> broker.shuttingDown() && !broker.fenced());
        Broker self = registrationIn(image);
        boolean wasActive = active;
        active = self != null && self.active();
        if (self != null && active && !wasActive) {
            LOG.info("Broker {} is active, with epoch {}", profile.id(), self.epoch());
        } else if (wasActive && !active && onShutDown == null && !askedForFence) {
            LOG.warn("Broker {} was fenced, as the quorum did not hear from it in time", profile.id());
        }
    }

    /** Asks the quorum to move this broker's leaderships, then reports the epoch if that finished. */
    void shutDown(Consumer<OptionalLong> done) {
        onShutDown = done;
        shutdownSinceMs = clock.nowMs();
        answeredAtMs = shutdownSinceMs;
        tick();
    }

    void tick() {
        long nowMs = clock.nowMs();
        if (onShutDown != null && epoch == UNREGISTERED) {
            end(OptionalLong.empty());
        } else if (onShutDown != null
                && !ended
                && (nowMs - answeredAtMs > SHUTDOWN_SILENCE_MS || nowMs - shutdownSinceMs > MAX_SHUTDOWN_MS)) {
            LOG.warn("Stopping without handing over: the quorum did not confirm it in time");
            end(OptionalLong.empty());
        }
        if (ended || quorum == null) {
            return;
        }
        boolean eager = callsInFlight == 0 && ((!active && !askedForFence) || anyShuttingDown || onShutDown != null);
        long intervalMs = Math.min(quorum.getSessionTimeoutMs() / 4, eager ? EAGER_INTERVAL_MS : MAX_INTERVAL_MS);
        boolean due = nowMs - sentAtMs >= intervalMs || (callsInFlight == 0 && hasNews());
        if (due && epoch != UNREGISTERED) {
            heartbeat();
        } else if (due && callsInFlight == 0 && claim != null) {
            register(quorum.getHistory(), claim.previousEpoch());
        }
    }

    private boolean hasNews() {
        // The leader takes a broken stream for a crash unless a heartbeat follows at once.
        if (streamVersion != calls.writeStreamVersion()) {
            return true;
        }
        boolean awaited = reportedOffset < Math.min(calls.awaitedOffset(), host.toldOffset());
        return epoch != UNREGISTERED && (awaited || askedForFence != host.needsFence());
    }

    private void register(History history, OptionalLong previousEpoch) {
        var register = RegisterBroker.newBuilder()
                .setBrokerId(profile.id())
                .setHistory(history)
                .setIncarnationId(incarnationId)
                .setHost(profile.address().host())
                .setPort(profile.address().port())
                .setRack(profile.rack())
                .addFeatures(FormatLevel.supported());
        previousEpoch.ifPresent(register::setPreviousEpoch);
        send(Write.newBuilder().setRegisterBroker(register), reply -> {
            // Across a restore it is refused, or belongs to a history that is over.
            if (history.equals(controllers.history())) {
                onRegistration(reply);
            }
        });
    }

    private void onRegistration(Reply reply) {
        switch (reply.getFailure().getReason()) {
            case REASON_UNSPECIFIED -> {
                epoch = reply.getResult().getBrokerRegistered().getEpoch();
                rivalRenewals = 0;
                heartbeat();
            }
            case QUORUM_UNAVAILABLE, OUTCOME_UNKNOWN, BUSY -> {}
            case DUPLICATE_BROKER_REGISTRATION -> awaitPredecessor(reply.getFailure());
            default -> throw refused(reply.getFailure());
        }
    }

    /**
     * A crashed predecessor's session only runs down. One that keeps being renewed belongs to a live process. A single
     * renewal proves nothing: a new leader grants one, and so does a dead process's last, delayed heartbeat.
     */
    private void awaitPredecessor(Failure refusal) {
        if (rivalRemainingMs == 0) {
            LOG.info("Another process holds broker id {}. Waiting for its session to end", profile.id());
        }
        long term = verifyNotNull(quorum).getTerm();
        if (term != rivalTerm) {
            rivalTerm = term;
            rivalRenewals = 0;
        } else if (refusal.getRetryAfterMs() > rivalRemainingMs && ++rivalRenewals >= RENEWALS_OF_A_LIVE_RIVAL) {
            throw refused(refusal);
        }
        rivalRemainingMs = refusal.getRetryAfterMs();
    }

    private static ConfigurationException refused(Failure refusal) {
        return new ConfigurationException(refusal.getReason() + ": " + refusal.getMessage());
    }

    private void heartbeat() {
        long sentEpoch = epoch;
        reportedOffset = host.toldOffset();
        askedForFence = host.needsFence();
        var heartbeat = Heartbeat.newBuilder()
                .setBrokerId(profile.id())
                .setBrokerEpoch(epoch)
                .setAppliedOffset(reportedOffset)
                .setWantsFence(askedForFence)
                .setWantsShutdown(onShutDown != null);
        send(Write.newBuilder().setHeartbeat(heartbeat), reply -> {
            if (sentEpoch != epoch) {
                return;
            }
            if (reply.getFailure().getReason() == Reason.STALE_BROKER_EPOCH) {
                LOG.warn("Broker {} is no longer registered under its epoch. Registering again", profile.id());
                epoch = UNREGISTERED;
            } else if (reply.getResult().getHeartbeat().getShouldShutDown()) {
                end(OptionalLong.of(epoch));
            } else if (reply.hasResult()) {
                answeredAtMs = clock.nowMs();
            }
        });
    }

    private void send(Write.Builder write, Consumer<Reply> onOutcome) {
        callsInFlight++;
        sentAtMs = clock.nowMs();
        streamVersion = calls.writeStreamVersion();
        calls.submit(Request.newBuilder().setWrite(write).build(), reply -> {
            callsInFlight--;
            if (!ended) {
                onOutcome.accept(reply);
            }
        });
    }

    private void end(OptionalLong cleanEpoch) {
        if (!ended && onShutDown != null) {
            ended = true;
            onShutDown.accept(cleanEpoch);
        }
    }
}
