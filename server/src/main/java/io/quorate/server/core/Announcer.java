package io.quorate.server.core;

import io.quorate.proto.Histories;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.Raft;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.calls.NodeView;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Notices when the node's place in the quorum changes, and says so in the log. */
final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

    private final Raft raft;
    private final NodeView view;
    private final boolean joining;
    private final long patienceMs;
    private boolean founded;
    private @Nullable Replica leader;
    private long term;
    private boolean current;
    private long awaitedOffset;
    private long votersVersion;
    private @Nullable List<Integer> awaited;

    Announcer(Raft raft, NodeView view, boolean joining, Timing timing) {
        this.joining = joining;
        this.raft = raft;
        this.view = view;
        this.patienceMs = timing.patienceMs();
    }

    /** Returns whether clients should be sent the status again. */
    boolean noticeChange(long nowMs) {
        boolean changed = noticeFounding(nowMs);
        Replica nowLeader = raft.leader();
        if (!Objects.equals(leader, nowLeader) || (nowLeader != null && term != raft.term())) {
            if (nowLeader == null) {
                LOG.atLevel(raft.isRemoved() ? Level.DEBUG : Level.INFO).log("Looking for a leader");
            } else if (raft.isLeader()) {
                LOG.info("Leading term {}", raft.term());
            } else {
                LOG.info("Following controller {} in term {}", nowLeader.getNodeId(), raft.term());
            }
            leader = nowLeader;
            term = raft.term();
            changed = true;
        }
        long nowVersion = raft.roster().inForce().getVersion();
        changed |= votersVersion != nowVersion;
        votersVersion = nowVersion;
        changed |= current != view.isCurrent() || awaitedOffset < view.awaitedOffset();
        current = view.isCurrent();
        awaitedOffset = view.awaitedOffset();
        return changed;
    }

    private boolean noticeFounding(long nowMs) {
        if (founded) {
            return false;
        }
        Founding founding = raft.founding();
        if (founding == null) {
            noticeWaiting(nowMs);
            return false;
        }
        founded = true;
        String cluster = Histories.describe(founding.getHistory());
        if (raft.isVoter()) {
            LOG.info("Controller {} is a voter in {}", raft.self().getNodeId(), cluster);
        } else {
            LOG.info(
                    "Controller {} is a learner in {}: it counts toward no majority until it has caught up and been made a voter",
                    raft.self().getNodeId(),
                    cluster);
        }
        return true;
    }

    private void noticeWaiting(long nowMs) {
        List<Integer> missing = raft.awaitedFounders(nowMs);
        if (nowMs < 2 * patienceMs || missing.equals(awaited)) {
            return;
        }
        awaited = missing;
        if (joining) {
            LOG.warn(
                    "No controller of the quorum has answered yet. Check --join or --voters, and that the quorum is up");
        } else if (!missing.isEmpty()) {
            LOG.info("Waiting for controllers {}: a quorum is founded once all its voters are up", missing);
        }
    }
}
