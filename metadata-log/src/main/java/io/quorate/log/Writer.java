package io.quorate.log;

import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes a write's steps in an order that a crash cannot hurt: snapshot files become durable before the batch that names
 * them, and are deleted after the batch that drops them. The batch alone decides between the old state and the new.
 */
final class Writer {
    private final Database database;
    private final WriteMark mark;
    private final SnapshotFiles snapshots;
    private volatile Contents contents;
    private @Nullable Throwable failure;

    Writer(Database database, WriteMark mark, SnapshotFiles snapshots, Contents contents) {
        this.database = database;
        this.mark = mark;
        this.snapshots = snapshots;
        this.contents = contents;
    }

    /** As of the last write. Any thread may ask. */
    Contents contents() {
        return contents;
    }

    synchronized void write(List<StoreChange> changes) {
        if (failure != null) {
            throw new StoreException("An earlier write failed: " + failure.getMessage(), failure);
        }
        try {
            writeOrFail(changes);
        } catch (RuntimeException | Error e) {
            failure = e;
            throw e;
        }
    }

    private void writeOrFail(List<StoreChange> changes) {
        var edit = new Edit(contents);
        boolean needsSync = false;
        for (StoreChange change : changes) {
            apply(change, edit);
            needsSync |= !(change instanceof StoreChange.StageChunk || change instanceof StoreChange.DiscardSnapshot);
        }
        if (needsSync) {
            commit(edit);
        }
        edit.droppedSnapshots().forEach(snapshots::delete);
    }

    private void apply(StoreChange change, Edit edit) {
        switch (change) {
            case StoreChange.AppendEntries append -> edit.append(append.entries());
            case StoreChange.SaveCommit commit -> edit.saveCommit(commit.index());
            case StoreChange.SaveVote save -> edit.saveVote(save.vote());
            case StoreChange.SaveFounding save -> edit.saveFounding(save.founding());
            case StoreChange.AddSnapshot add -> {
                snapshots.checkSize(add.snapshot());
                edit.addSnapshot(add.snapshot());
            }
            case StoreChange.DiscardSnapshot discard -> edit.discardSnapshot(discard.index());
            case StoreChange.TrimTo trim -> edit.trimTo(trim.snapshot());
            case StoreChange.StageChunk stage -> snapshots.stage(stage.chunk(), stage.data());
            case StoreChange.InstallSnapshot install -> {
                // The edit refuses an index that is already kept, before that snapshot's file is replaced.
                edit.install(install.snapshot());
                snapshots.adoptStaged(install.snapshot());
            }
        }
    }

    private void commit(Edit edit) {
        Contents before = contents;
        Contents after = edit.result();
        database.write(before, edit, after);
        contents = after;
        mark.advanceTo(after.head().getWrite());
        if (edit.votesOrFounds()) {
            mark.sync();
        }
        if (after.startIndex() > before.startIndex()) {
            database.reclaimThrough(after.startIndex());
        }
    }
}
