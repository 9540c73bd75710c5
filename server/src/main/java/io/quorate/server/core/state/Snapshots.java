package io.quorate.server.core.state;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.Raft;
import io.quorate.raft.replication.Progress;
import io.quorate.raft.state.LogView;
import io.quorate.raft.store.Chunks;
import io.quorate.raft.store.RaftStore;
import io.quorate.raft.store.StoreException;
import io.quorate.transport.Scheduler;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes snapshots and loads a leader's, one at a time and off the node's thread, and trims the log behind them. */
public final class Snapshots {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

    private final Raft raft;
    private final LogView log;
    private final CommittedState state;
    private final RaftStore store;
    private final Retention retention;
    private final Scheduler scheduler;
    private final Executor worker;
    private boolean busy;

    public Snapshots(
            Raft raft,
            CommittedState state,
            RaftStore store,
            Retention retention,
            Scheduler scheduler,
            Executor worker) {
        this.raft = raft;
        this.log = raft.log();
        this.state = state;
        this.store = store;
        this.retention = retention;
        this.scheduler = scheduler;
        this.worker = worker;
    }

    /** Rebuilds the state from the disk, on the calling thread, before the node serves anything. */
    public void recover() {
        if (!log.snapshots().isEmpty()) {
            SnapshotMeta newest = log.newestSnapshot();
            state.restore(newest.getIndex(), SnapshotContent.read(store, newest));
        }
        while (state.canAdvance()) {
            state.advance();
        }
    }

    public void tick(long nowMs) {
        if (busy || log.isInstalling()) {
            return;
        }
        if (state.isOutrun()) {
            load(log.newestSnapshot());
            return;
        }
        trim(nowMs);
        if (retention.isSnapshotDue(log, state, scheduler.wallClockMs())) {
            take();
        }
    }

    private void take() {
        var snapshot = SnapshotMeta.newBuilder()
                .setIndex(state.appliedIndex())
                .setCreatedMs(scheduler.wallClockMs())
                .setLogBytes(state.unsnapshottedBytes());
        Iterable<ByteString> chunks = Iterables.transform(state.takeSnapshot(), chunk -> {
            snapshot.addChunks(Chunks.describe(chunk));
            return chunk;
        });
        busy = true;
        scheduler.offload(worker, () -> store.writeSnapshot(snapshot.getIndex(), chunks.iterator()), () -> {
            busy = false;
            raft.addSnapshot(snapshot);
        });
    }

    private void load(SnapshotMeta snapshot) {
        busy = true;
        read(snapshot, loaded -> {
            busy = false;
            loaded.ifPresent(content -> {
                state.restore(snapshot.getIndex(), content);
                LOG.info("Caught up to offset {} by snapshot", state.image().offset());
            });
        });
    }

    /** Reads a kept snapshot in the background. The result is empty if it is no longer kept by then. */
    void read(SnapshotMeta snapshot, Consumer<Optional<SnapshotContent>> then) {
        var loaded = new CompletableFuture<SnapshotContent>();
        Runnable read = () -> {
            try {
                loaded.complete(SnapshotContent.read(store, snapshot));
            } catch (StoreException e) {
                // No fault if the file went because the snapshot was dropped meanwhile.
                loaded.completeExceptionally(e);
            }
        };
        scheduler.offload(
                worker,
                read,
                () -> then.accept(log.snapshots().contains(snapshot) ? Optional.of(loaded.join()) : Optional.empty()));
    }

    private void trim(long nowMs) {
        if (log.newestSnapshot().getIndex() == log.startIndex()) {
            return;
        }
        long neededIndex = Long.MAX_VALUE;
        for (Progress follower : raft.followers()) {
            neededIndex = follower.isSilent(nowMs) ? neededIndex : Math.min(neededIndex, follower.neededIndex());
        }
        SnapshotMeta point = retention.trimPoint(log, state, neededIndex, scheduler.wallClockMs());
        if (point != null) {
            raft.trimTo(point);
            LOG.debug("Trimmed the log through entry {}", point.getIndex());
        }
    }
}
