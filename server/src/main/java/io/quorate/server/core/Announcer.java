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

/** Notices when the node's place in the quorum changes, and says so in the log. */
final class Announcer {
    private static final Logger LOG = LoggerFactory.getLogger(Announcer.class);

    private final Raft raft;
    private final NodeView view;
    private final long patienceMs;
    private boolean founded;
    private @Nullable Replica leader;
    private long term;
    private boolean current;
    private long awaitedOffset;
    private List<Integer> awaited = List.of();

    Announcer(Raft raft, NodeView view, Timing timing) {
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
                LOG.info("Looking for a leader");
            } else if (raft.isLeader()) {
                LOG.info("Leading term {}", raft.term());
            } else {
                LOG.info("Following controller {} in term {}", nowLeader.getNodeId(), raft.term());
            }
            leader = nowLeader;
            term = raft.term();
            changed = true;
        }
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
            List<Integer> missing = raft.awaitedFounders(nowMs);
            if (nowMs >= 2 * patienceMs && !missing.isEmpty() && !missing.equals(awaited)) {
                LOG.info("Waiting for controllers {}: a quorum is founded once all its voters are up", missing);
                awaited = missing;
            }
            return false;
        }
        founded = true;
        String cluster = Histories.describe(founding.getHistory());
        if (raft.isVoter()) {
            LOG.info("Controller {} is a voter in {}", raft.self().getNodeId(), cluster);
        } else {
            LOG.warn(
                    "Controller {} is a learner in {}: this is not the data directory that it voted with,"
                            + " so it counts toward no majority until it has caught up",
                    raft.self().getNodeId(),
                    cluster);
        }
        return true;
    }
}
