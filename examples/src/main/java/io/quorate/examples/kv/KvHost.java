package io.quorate.examples.kv;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.StatusRuntimeException;
import io.quorate.broker.host.Host;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.examples.kv.proto.Contents;
import io.quorate.examples.kv.proto.Saved;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Keeps the partitions that the quorum gives this broker: in memory, and in a file while it is cleanly stopped. */
final class KvHost implements Host {
    private final Map<PartitionId, Store> stores = new ConcurrentHashMap<>();
    private final Map<PartitionId, Leader> leaders = new ConcurrentHashMap<>();
    private final Channels channels;
    private final Path file;

    KvHost(Path file, Channels channels) {
        this.channels = channels;
        this.file = file;
    }

    @Override
    public Set<PartitionId> open() throws IOException {
        if (Files.exists(file)) {
            Saved.parseFrom(Files.readAllBytes(file))
                    .getPartitionsMap()
                    .forEach((id, contents) -> stores.put(PartitionId.parse(id), new Store(contents)));
        }
        return stores.keySet();
    }

    @Override
    public void lead(Leadership leadership) {
        Store store = enter(leadership.partition());
        leaders.compute(
                leadership.partition().id(),
                (id, old) -> old != null && old.leadership().equals(leadership)
                        ? old
                        : new Leader(leadership, store, channels));
        // After an unclean election, what this replica has is all that there is.
        leadership.reportRecovered();
    }

    @Override
    public void follow(PartitionState partition) {
        leaders.remove(partition.id());
        enter(partition);
    }

    @Override
    public void drop(PartitionId partition) {
        leaders.remove(partition);
        stores.remove(partition);
    }

    @Override
    public boolean flush() throws IOException {
        var saved = Saved.newBuilder();
        stores.forEach((id, store) -> saved.putPartitions(id.toString(), store.close()));
        Path draft = file.resolveSibling(file.getFileName() + ".new");
        Files.write(draft, saved.build().toByteArray(), CREATE, TRUNCATE_EXISTING, SYNC);
        // The broker syncs this directory as it records the clean shutdown, which makes the new name durable too.
        Files.move(draft, file, ATOMIC_MOVE);
        return true;
    }

    @CanIgnoreReturnValue
    private Store enter(PartitionState partition) {
        Store store = stores.computeIfAbsent(partition.id(), id -> new Store(Contents.getDefaultInstance()));
        store.enter(partition);
        return store;
    }

    Store store(String partition) {
        return find(stores, partition);
    }

    Leader leader(String partition) {
        return find(leaders, partition);
    }

    private static <T> T find(Map<PartitionId, T> byId, String partition) {
        T found = byId.get(PartitionId.parse(partition));
        if (found == null) {
            throw Store.retryLater("This broker does not have that role for " + partition + ".");
        }
        return found;
    }

    void repair() {
        for (Leader leader : leaders.values()) {
            try {
                leader.repair();
            } catch (StatusRuntimeException deposed) {
                // The partition is the next leader's to repair.
            }
        }
    }
}
