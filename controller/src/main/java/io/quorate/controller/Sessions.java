package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which brokers are alive, as far as this leader has heard. None of it is logged.
 *
 * <p>Every unfenced broker has a session, which leaves only through {@link #takeExpired}. So a broker that falls silent
 * is always fenced in the end.
 */
final class Sessions {
    /** A session that has run out, and why. */
    record Expiry(int brokerId, long brokerEpoch, boolean streamBroke) {}

    private static final class Session {
        final int brokerId;
        final long brokerEpoch;
        long heardAtMs;
        long deadlineMs;
        long appliedOffset = -1;
        long returnedAt = -1;
        long streamId = Controller.NO_STREAM;
        boolean streamBroke;

        Session(Broker broker) {
            brokerId = broker.id();
            brokerEpoch = broker.epoch();
        }
    }

    private final ControllerSettings settings;
    private final SortedMap<Integer, Session> byBroker = new TreeMap<>();
    private final ListMultimap<Long, Session> byStream = ArrayListMultimap.create();
    private long nowMs;

    /** No session ends before this, so until then there is no need to look. */
    private long nextCheckMs = Long.MAX_VALUE;

    Sessions(ControllerSettings settings, MetadataImage tip, long nowMs) {
        this.settings = settings;
        this.nowMs = nowMs;
        for (Broker broker : tip.brokers()) {
            if (!broker.fenced()) {
                renew(broker, -1, Controller.NO_STREAM);
            }
        }
    }

    void advanceTo(long timeMs) {
        nowMs = Math.max(nowMs, timeMs);
    }

    void renew(Broker broker, long appliedOffset, long streamId) {
        Session session = sessionOf(broker);
        if (session == null) {
            session = new Session(broker);
            Session ofOldIncarnation = byBroker.put(broker.id(), session);
            if (ofOldIncarnation != null) {
                moveToStream(ofOldIncarnation, Controller.NO_STREAM);
            }
        }
        session.heardAtMs = nowMs;
        session.appliedOffset = Math.max(session.appliedOffset, appliedOffset);
        session.streamBroke = false;
        moveToStream(session, streamId);
        setDeadline(session, nowMs + settings.sessionTimeoutMs());
    }

    /** Fixes how far a fenced broker must catch up: to where the log was when it came back, or last asked to stay out. */
    void noteReturn(Broker broker, boolean wantsFence, long tipOffset) {
        Session session = verifyNotNull(sessionOf(broker));
        if (broker.fenced() && (wantsFence || session.returnedAt < 0)) {
            session.returnedAt = tipOffset;
        }
    }

    long returnedAt(Broker broker) {
        Session session = sessionOf(broker);
        return session == null ? -1 : session.returnedAt;
    }

    void streamBroke(long streamId) {
        for (Session session : byStream.removeAll(streamId)) {
            session.streamId = Controller.NO_STREAM;
            session.streamBroke = true;
            setDeadline(session, Math.min(session.deadlineMs, nowMs + settings.reconnectGraceMs()));
        }
    }

    boolean isLive(Broker broker) {
        return remainingMs(broker) > 0 && !broker.stopped();
    }

    long remainingMs(Broker broker) {
        Session session = sessionOf(broker);
        return session == null ? 0 : Math.max(0, session.deadlineMs - nowMs);
    }

    /** Whether the broker's stream has broken, and no heartbeat has come since. */
    boolean isDisconnected(Broker broker) {
        Session session = sessionOf(broker);
        return session != null && session.streamBroke;
    }

    /** The lowest offset that any of these brokers has reported to this leader, with -1 for one that has not. */
    long slowestOffset(MetadataImage tip, Predicate<Broker> among) {
        long slowest = Long.MAX_VALUE;
        for (Broker broker : tip.brokers()) {
            if (among.test(broker)) {
                Session session = sessionOf(broker);
                slowest = Math.min(slowest, session == null ? -1 : session.appliedOffset);
            }
        }
        return slowest;
    }

    Map<Integer, Long> reportedOffsets(MetadataImage tip) {
        var offsets = new TreeMap<Integer, Long>();
        for (Broker broker : tip.brokers()) {
            Session session = sessionOf(broker);
            if (!broker.fenced() && session != null && session.appliedOffset >= 0) {
                offsets.put(broker.id(), session.appliedOffset);
            }
        }
        return offsets;
    }

    /** Ends one expired session. The longest silent goes first, so that the last broker alive is the last fenced. */
    @Nullable
    Expiry takeExpired() {
        if (nowMs < nextCheckMs) {
            return null;
        }
        Session expired = null;
        nextCheckMs = Long.MAX_VALUE;
        for (Session session : byBroker.values()) {
            nextCheckMs = Math.min(nextCheckMs, session.deadlineMs);
            if (session.deadlineMs <= nowMs && (expired == null || session.heardAtMs < expired.heardAtMs)) {
                expired = session;
            }
        }
        if (expired == null) {
            return null;
        }
        byBroker.remove(expired.brokerId);
        moveToStream(expired, Controller.NO_STREAM);
        return new Expiry(expired.brokerId, expired.brokerEpoch, expired.streamBroke);
    }

    private @Nullable Session sessionOf(Broker broker) {
        Session session = byBroker.get(broker.id());
        return session != null && session.brokerEpoch == broker.epoch() ? session : null;
    }

    private void setDeadline(Session session, long deadlineMs) {
        session.deadlineMs = deadlineMs;
        nextCheckMs = Math.min(nextCheckMs, deadlineMs);
    }

    private void moveToStream(Session session, long streamId) {
        if (session.streamId == streamId) {
            return;
        }
        byStream.remove(session.streamId, session);
        session.streamId = streamId;
        if (streamId != Controller.NO_STREAM) {
            byStream.put(streamId, session);
        }
    }
}
