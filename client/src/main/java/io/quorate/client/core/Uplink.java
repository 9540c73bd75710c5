package io.quorate.client.core;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.proto.NodeStatuses;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.NodeStatus;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.Ticker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one stream attached to the best controller that it can find.
 *
 * <p>It never waits out a slow or frozen node. While the stream is missing, silent or not to the preferred controller,
 * it dials others beside it, and moves to the first whose greeting is better.
 */
public final class Uplink<Q, R> {
    private static final int SILENT = Preference.OUT_OF_TOUCH - 1;
    private static final long GREETING_TIMEOUT_MS = 5000;

    /**
     * One of the streams on which a controller speaks first.
     *
     * @param ping asks for the status
     * @param statusOf finds the status in a message, if it has one
     */
    public record Protocol<Q, R>(MethodDescriptor<Q, R> method, Q ping, Function<R, @Nullable NodeStatus> statusOf) {}

    public interface Listener<R> {
        /** The stream is new or, if {@link Uplink#status} is null, gone. Nothing more will come of what was sent before. */
        void onStreamChanged();

        /** Any message of the current stream, its greeting included. */
        void onMessage(R message);

        default void onWritable() {}

        /** Whether leaving a stream that works would cost more than a better one gains. */
        default boolean isTiedToStream() {
            return false;
        }

        /** A controller was passed over for keeping a history that is neither the client's nor an ancestor of it. */
        default void onForeign(String problem) {}
    }

    private final Protocol<Q, R> protocol;
    private final Preference preference;
    private final Controllers controllers;
    private final Dialer dialer;
    private final Ticker clock;
    private final long patienceMs;
    private final Listener<R> listener;
    private final Rotation rotation;
    private final List<Connection> candidates = new ArrayList<>();
    private @Nullable Connection current;
    private boolean wanted;
    private long dialAtMs;
    private final Map<Address, String> problems = new LinkedHashMap<>();
    private final Map<Address, Failure> refusals = new HashMap<>();

    public Uplink(Protocol<Q, R> protocol, Preference preference, ClientContext context, Listener<R> listener) {
        this.protocol = protocol;
        this.preference = preference;
        this.controllers = context.controllers();
        this.dialer = context.environment().dialer();
        this.clock = context.clock();
        this.patienceMs = context.patienceMs();
        this.listener = listener;
        this.rotation = new Rotation(context.environment().random());
    }

    /** The latest status of the controller that the stream is attached to, or null if there is none. */
    public @Nullable NodeStatus status() {
        // Another of the client's streams may just have learned of a restore.
        return current == null || controllers.isSuperseded(current.status) ? null : current.status;
    }

    public boolean writable() {
        return current != null && current.link.writable();
    }

    public void send(Q message) {
        verifyNotNull(current).link.send(message);
    }

    /** Whether to look for a controller, and to check on it when it is quiet. An idle client leaves them all in peace. */
    public void want(boolean wanted) {
        if (wanted && !this.wanted && current != null) {
            current.heardAtMs = clock.nowMs();
        }
        this.wanted = wanted;
        if (current == null) {
            seek();
        }
    }

    /** Asks for the controller's status, unless that has just been done. */
    public void ping() {
        if (current != null) {
            current.ping();
        }
    }

    /** Holds back the current stream's messages, or lets them come again. */
    void pauseReading(boolean paused) {
        if (current != null) {
            current.link.pauseReading(paused);
            current.pinged = false;
        }
    }

    void close() {
        wanted = false;
        closeCandidates();
        if (current != null) {
            current.link.close(Status.CANCELLED);
            current = null;
        }
    }

    private void closeCandidates() {
        while (!candidates.isEmpty()) {
            candidates.remove(0).link.close(Status.CANCELLED);
        }
    }

    /** Says whether the controller does the job, whatever its status claims. */
    void trust(boolean trusted) {
        if (current != null) {
            current.trusted = trusted;
        }
    }

    /** Why there is no stream to a controller that answers and has a leader, or null if there is one. */
    public @Nullable String whyOutOfTouch() {
        leaveSuperseded();
        if (current != null && current.rank() == SILENT) {
            return "The controller at %s does not answer.".formatted(current.address);
        }
        if (current != null) {
            return current.status.hasLeaderId() ? null : NodeStatuses.whyLeaderless(current.status);
        }
        candidates.forEach(candidate -> problems.putIfAbsent(candidate.address, "does not answer"));
        return problems.entrySet().stream()
                .map(problem -> problem.getKey() + " " + problem.getValue())
                .collect(Collectors.joining(
                        "; ", "No controller can be reached (", "). Check the address, and that it is running."));
    }

    /**
     * Why trying on is no use, or null: every controller has turned this caller's certificate away. That is then
     * forgotten, since the certificate may be replaced.
     */
    public @Nullable Failure takeRefusal() {
        if (current != null || refusals.isEmpty() || !refusals.keySet().containsAll(addresses())) {
            return null;
        }
        Failure refusal = refusals.get(addresses().get(0));
        refusals.clear();
        return refusal;
    }

    private List<Address> addresses() {
        return preference == Preference.NAMED ? controllers.named() : controllers.all();
    }

    /** A controller that outlived its quorum never learns of the restore, so it has to be left. */
    private void leaveSuperseded() {
        if (current != null && controllers.isSuperseded(current.status)) {
            current.takeStatus(current.status);
        }
    }

    public void tick() {
        if (!wanted && current == null && candidates.isEmpty()) {
            return;
        }
        leaveSuperseded();
        long nowMs = clock.nowMs();
        if (wanted && current != null && nowMs - current.heardAtMs >= patienceMs / 2) {
            ping();
        }
        for (Connection candidate : List.copyOf(candidates)) {
            if (nowMs - candidate.heardAtMs >= GREETING_TIMEOUT_MS) {
                candidate.fail("does not answer");
            } else if (candidate.isLookout() && (current == null || !current.isOverdue())) {
                // Its next status decides whether it takes over.
                candidate.ping();
            }
        }
        seek();
    }

    private void seek() {
        int rank = current == null ? SILENT : current.rank();
        if (rank != Preference.BEST) {
            dial(address -> isWorthTrying(address, rank));
        } else if (current == null || !current.isOverdue()) {
            closeCandidates();
        } else if (candidates.isEmpty()) {
            // A lookout, to hear of a new leader at once. Leaving a leader that is only busy would add to its load.
            Address late = current.address;
            dial(address -> !address.equals(late));
        }
    }

    private void dial(Predicate<Address> suitable) {
        Address next = wanted && clock.nowMs() >= dialAtMs ? rotation.next(addresses(), suitable, clock.nowMs()) : null;
        if (next != null) {
            candidates.add(new Connection(next));
            dialAtMs = clock.nowMs() + patienceMs / 2;
        }
    }

    private boolean isWorthTrying(Address address, int rank) {
        for (Connection candidate : candidates) {
            if (candidate.address.equals(address)) {
                return false;
            }
        }
        // Silence may be the connection's fault alone, so its address is worth another try.
        if (current == null || rank == SILENT) {
            return true;
        }
        return !address.equals(current.address)
                && (rank == Preference.OUT_OF_TOUCH
                        || address.equals(controllers.leaderIn(current.status)) == (preference == Preference.LEADER));
    }

    private final class Connection implements Link.Listener<R> {
        final Address address;
        final Link<Q> link;
        NodeStatus status = NodeStatus.getDefaultInstance();
        final long dialledAtMs = clock.nowMs();
        long heardAtMs = dialledAtMs;
        boolean pinged;
        long pingedAtMs;
        boolean trusted = true;

        Connection(Address address) {
            this.address = address;
            this.link = dialer.dial(address, protocol.method(), this);
        }

        void ping() {
            if (!pinged) {
                pinged = true;
                pingedAtMs = clock.nowMs();
                link.send(protocol.ping());
            }
        }

        private long unansweredMs() {
            return pinged ? clock.nowMs() - Math.max(pingedAtMs, heardAtMs) : 0;
        }

        /** Whether this is a leader that is late with an answer, but not yet silent. */
        boolean isOverdue() {
            return preference == Preference.LEADER
                    && pinged
                    && unansweredMs() >= patienceMs / 8
                    && rank() == Preference.BEST;
        }

        /** Whether this candidate has greeted, and waits for a later term. */
        boolean isLookout() {
            return status.hasHistory();
        }

        int rank() {
            if (pinged && unansweredMs() >= patienceMs) {
                return SILENT;
            }
            return trusted ? preference.rank(status) : Preference.OUT_OF_TOUCH;
        }

        @Override
        public void onMessage(R message) {
            heardAtMs = clock.nowMs();
            NodeStatus news = protocol.statusOf().apply(message);
            if (news != null && !takeStatus(news)) {
                return;
            }
            if (controllers.isSuperseded(status)) {
                leaveSuperseded();
                return;
            }
            if (this == current || takeOver()) {
                listener.onMessage(message);
            }
            if (news != null) {
                seek();
            }
        }

        @CanIgnoreReturnValue
        private boolean takeStatus(NodeStatus news) {
            String foreign = controllers.learn(news);
            if (foreign != null) {
                fail(foreign);
                if (!controllers.isSuperseded(news)) {
                    listener.onForeign("The controller at %s %s.".formatted(address, foreign));
                }
                return false;
            }
            Address leader = controllers.leaderIn(news);
            if (this == current && leader != null && !leader.equals(controllers.leaderIn(status))) {
                rotation.forgive(leader);
                dialAtMs = 0;
            }
            status = news;
            pinged = false;
            return true;
        }

        private boolean isBetterThan(Connection other) {
            boolean tied = other.rank() == Preference.SERVICEABLE && listener.isTiedToStream();
            return controllers.isSuperseded(other.status)
                    || (rank() > other.rank() && !tied)
                    || (other.isOverdue() && status.getCurrent() && status.getTerm() > other.status.getTerm());
        }

        private boolean takeOver() {
            Connection previous = current;
            if (previous != null && !isBetterThan(previous)) {
                if (!previous.isOverdue()) {
                    fail("is no better placed");
                }
                return false;
            }
            if (previous != null) {
                previous.link.close(Status.CANCELLED);
            }
            candidates.remove(this);
            current = this;
            dialAtMs = 0;
            problems.clear();
            refusals.clear();
            rotation.forgive(address);
            listener.onStreamChanged();
            return true;
        }

        @Override
        public void onWritable() {
            if (this == current) {
                listener.onWritable();
            }
        }

        @Override
        public void onClosed(Status reason) {
            Failure refusal = Statuses.refusalIn(reason, address);
            if (refusal == null) {
                refusals.remove(address);
            } else {
                refusals.put(address, refusal);
            }
            fail(Statuses.describe(reason));
        }

        void fail(String problem) {
            link.close(Status.CANCELLED);
            problems.put(address, problem);
            rotation.disappointed(address, clock.nowMs());
            candidates.remove(this);
            dialAtMs = 0;
            if (this == current) {
                current = null;
                if (clock.nowMs() - dialledAtMs >= patienceMs) {
                    // Perhaps only the connection broke. A broker that took long to return to the leader would be
                    // fenced.
                    candidates.add(new Connection(address));
                }
                listener.onStreamChanged();
            }
            seek();
        }
    }
}
