package io.quorate.server.core;

import io.quorate.raft.state.Timing;
import io.quorate.raft.store.StoreException;
import io.quorate.transport.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The two ways in which a node stops by its own decision. Either way it lingers a moment, for what is on its way out. */
final class Exits {
    private static final Logger LOG = LoggerFactory.getLogger(Exits.class);

    private final int nodeId;
    private final Scheduler scheduler;
    private final Disk disk;
    private final Timing timing;
    private boolean taken;

    Exits(int nodeId, Scheduler scheduler, Disk disk, Timing timing) {
        this.nodeId = nodeId;
        this.scheduler = scheduler;
        this.disk = disk;
        this.timing = timing;
    }

    boolean isTaken() {
        return taken;
    }

    void leaveQuorum(Runnable close) {
        taken = true;
        LOG.info(
                "Controller {} has been removed from the quorum. To add it again, start it with --join on an empty data directory",
                nodeId);
        scheduler.schedule(timing.electionMs(), close);
    }

    /** Condemns the disk first, or the next start would load the same state from it. */
    void haltAsFaulty(String finding) {
        taken = true;
        Runnable halt = () -> {
            throw new StoreException(
                    "Controller %d stops: %s. Start it again, and it will copy the log from the others."
                            .formatted(nodeId, finding));
        };
        scheduler.offload(
                disk.snapshotWorker(),
                () -> disk.store().condemn(finding),
                () -> scheduler.schedule(timing.heartbeatMs(), halt));
    }
}
