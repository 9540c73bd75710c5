package io.quorate.log;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.proto.raft.Vote;
import io.quorate.raft.store.Chunks;
import io.quorate.raft.store.StoreChange;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;

final class Fixtures {
    static final int NODE = 1;

    private Fixtures() {}

    static ByteString bytes(long seed, int size) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return ByteString.copyFrom(bytes);
    }

    static List<Entry> entries(long first, long last, long term, int size) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(index -> Entry.newBuilder()
                        .setIndex(index)
                        .setTerm(term)
                        .setData(bytes(index * 1000 + term, size))
                        .build())
                .toList();
    }

    static StoreChange append(long first, long last, long term) {
        return new StoreChange.AppendEntries(entries(first, last, term, 100));
    }

    static StoreChange vote(long term) {
        return new StoreChange.SaveVote(Vote.newBuilder().setTerm(term).build());
    }

    static List<ByteString> chunks(long index) {
        return List.of(bytes(index, 300), bytes(index + 1, 1), bytes(index + 2, 500));
    }

    static SnapshotMeta snapshot(long index) {
        return SnapshotMeta.newBuilder()
                .setIndex(index)
                .addAllChunks(chunks(index).stream().map(Chunks::describe).toList())
                .build();
    }

    static List<StoreChange> stage(long index) {
        List<StoreChange> changes = new ArrayList<>();
        chunks(index).forEach(data -> changes.add(new StoreChange.StageChunk(changes.size(), data)));
        return changes;
    }

    static void write(RocksStore store, StoreChange... changes) {
        store.write(List.of(changes));
    }

    static void takeSnapshot(RocksStore store, long index) {
        store.writeSnapshot(index, chunks(index).iterator());
        write(store, new StoreChange.AddSnapshot(snapshot(index)));
    }

    /** Opens the store, makes each change in a write of its own, and closes it. */
    static void fill(Path directory, StoreChange... changes) {
        try (var store = RocksStore.open(directory, NODE)) {
            Stream.of(changes).forEach(change -> write(store, change));
        }
    }

    static List<Path> files(Path directory, String suffix) throws IOException {
        return Disk.list(directory).stream()
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    static Path largest(Path dataDir, String suffix) throws IOException {
        return files(dataDir.resolve("rocksdb"), suffix).stream()
                .max(Comparator.comparingLong(file -> file.toFile().length()))
                .orElseThrow();
    }

    static void flipBit(Path file, long position) throws IOException {
        try (var access = new RandomAccessFile(file.toFile(), "rw")) {
            access.seek(position);
            int value = access.read();
            access.seek(position);
            access.write(value ^ 1);
        }
    }

    static void truncate(Path file, long size) throws IOException {
        try (var access = new RandomAccessFile(file.toFile(), "rw")) {
            access.setLength(size);
        }
    }

    static void copyTree(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    /** Runs one of the tests' own programs on a data directory. */
    static List<String> javaCommand(String option, Class<?> program, Path dataDir) {
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:TieredStopAtLevel=1",
                option,
                "-cp",
                System.getProperty("java.class.path"),
                program.getName(),
                dataDir.toString());
    }

    /** Twice, since the first attempt must not make the damage look sound. */
    static void assertDamaged(Path directory, String... findings) {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> RocksStore.open(directory, NODE).close())
                    .isExactlyInstanceOf(DamageException.class)
                    .hasMessageContainingAll(findings)
                    .hasMessageContainingAll(directory.toString(), "repairs itself")
                    .hasMessageNotContaining("\n");
        }
    }
}
