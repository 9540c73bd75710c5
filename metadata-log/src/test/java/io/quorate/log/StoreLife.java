package io.quorate.log;

import static io.quorate.log.Fixtures.NODE;
import static io.quorate.log.Fixtures.append;
import static io.quorate.log.Fixtures.snapshot;
import static io.quorate.log.Fixtures.stage;
import static io.quorate.log.Fixtures.takeSnapshot;
import static io.quorate.log.Fixtures.vote;
import static io.quorate.log.Fixtures.write;

import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoredState;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** A program that takes a store from its creation to its repair, and prints a line at each acknowledgement. */
final class StoreLife {
    /** Between these two lines, the trace is to be read as if the process had been killed before its sync. */
    static final String KILLED = "killed";

    static final String RESTARTED = "restarted";

    /**
     * Something that the store acknowledges.
     *
     * @param replica which of the directory's ids it then has, or "new" for one that it is given only when it is opened
     * @param state what it then holds, as {@link #describe} puts it
     */
    record Step(String name, String replica, String state, Consumer<StoreLife> action) {}

    static final List<Step> STEPS = List.of(
            new Step("nothing", "new", "term 0, log 0-0 {}, snapshots []", life -> {}),
            new Step("creation", "first", "term 0, log 0-0 {}, snapshots []", StoreLife::open),
            writing(
                    "a founding",
                    "founded, term 0, log 0-0 {}, snapshots []",
                    new StoreChange.SaveFounding(Founding.getDefaultInstance())),
            writing("a vote", "founded, term 2, log 0-0 {}, snapshots []", vote(2)),
            writing("entries", "founded, term 2, log 0-10 {1=1}, snapshots []", append(1, 10, 1)),
            writing("an overwrite", "founded, term 2, log 0-9 {1=1, 8=2}, snapshots []", append(8, 9, 2)),
            new Step(
                    "a snapshot",
                    "first",
                    "founded, term 2, log 0-9 {1=1, 8=2}, snapshots [5]",
                    life -> takeSnapshot(life.store, 5)),
            new Step(
                    "another",
                    "first",
                    "founded, term 2, log 0-9 {1=1, 8=2}, snapshots [5, 8]",
                    life -> takeSnapshot(life.store, 8)),
            writing("a trim", "founded, term 2, log 8-9 {9=2}, snapshots [8]", new StoreChange.TrimTo(snapshot(8))),
            new Step(
                    "a restart",
                    "first",
                    "founded, term 2, log 8-12 {9=2}, snapshots [8]",
                    StoreLife::dieBeforeASyncAndRestart),
            new Step(
                    "an installed snapshot",
                    "first",
                    "founded, term 2, log 20-20 {}, snapshots [20]",
                    StoreLife::install),
            new Step(
                    "a verdict",
                    "new",
                    "repaired, term 0, log 0-0 {}, snapshots []",
                    life -> life.store.condemn("so it is")),
            new Step("a repair", "second", "repaired, term 0, log 0-0 {}, snapshots []", StoreLife::reopen));

    private final Path directory;
    private RocksStore store;

    private StoreLife(Path directory) {
        this.directory = directory;
    }

    public static void main(String[] arguments) {
        var life = new StoreLife(Path.of(arguments[0]));
        for (Step step : STEPS.subList(1, STEPS.size())) {
            step.action().accept(life);
            say(idOf(life.store));
        }
        life.store.close();
    }

    static String idOf(RocksStore store) {
        return Long.toHexString(store.recovered().self().getDirectoryId().getLow());
    }

    static String describe(RocksStore store) {
        StoredState state = store.recovered();
        return "%s%sterm %d, log %d-%d %s, snapshots %s"
                .formatted(
                        store.wasRepaired() ? "repaired, " : "",
                        state.founding() == null ? "" : "founded, ",
                        state.vote().getTerm(),
                        state.startIndex(),
                        state.lastIndex(),
                        state.termStarts(),
                        state.snapshots().stream().map(SnapshotMeta::getIndex).toList());
    }

    private static Step writing(String name, String state, StoreChange change) {
        return new Step(name, "first", state, life -> write(life.store, change));
    }

    private void open() {
        store = RocksStore.openOrRepair(directory, NODE);
    }

    private void reopen() {
        store.close();
        open();
    }

    /** The entries come back from the page cache, and the node will then vouch for them. */
    private void dieBeforeASyncAndRestart() {
        say(KILLED);
        write(store, append(10, 12, 2));
        store.close();
        say(RESTARTED);
        open();
    }

    private void install() {
        store.write(stage(20));
        write(store, new StoreChange.InstallSnapshot(snapshot(20)));
    }

    /** In one system call. */
    private static void say(String line) {
        System.out.print(line + "\n");
    }
}
