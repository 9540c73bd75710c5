package io.quorate.server.backup;

import com.google.common.collect.ImmutableList;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.quorate.log.Seeding;
import io.quorate.metadata.Backups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.raft.Origin;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.Chunks;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoreException;
import io.quorate.server.DataDirs;
import io.quorate.server.core.state.Receipts;
import io.quorate.server.core.state.SnapshotContent;
import io.quorate.transport.ConfigurationException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;

/**
 * The state that a new history starts from. It depends on nothing but its arguments, so each voter can make it alone.
 *
 * <pre>{@code
 * Restore.of(BackupFile.read(file)).writeTo(dataDir, nodeId);
 * }</pre>
 */
public final class Restore {
    private final long offset;
    private final List<ByteString> chunks;
    private final SnapshotMeta snapshot;

    public static Restore of(Backup backup) {
        return of(backup, List.of());
    }

    /**
     * Prepares a restore that clients and brokers of further histories will accept too.
     *
     * @param superseded the founding ids of restores that were made since the backup was taken
     * @throws IllegalArgumentException if an epoch has no room for the margin
     */
    public static Restore of(Backup backup, Collection<UUID> superseded) {
        List<Uuid> inherited = ImmutableList.<Uuid>builder()
                .add(backup.getHistory().getFoundingId())
                .addAll(backup.getAncestorsList())
                .build();
        List<Uuid> further = superseded.stream()
                .distinct()
                .sorted()
                .map(Uuids::toProto)
                .filter(id -> !inherited.contains(id))
                .toList();
        // Each of those histories went ahead by a margin too.
        MetadataImage image = Backups.movedAhead(backup, 1 + further.size());
        return new Restore(
                image,
                Origin.newBuilder()
                        .setClusterId(backup.getHistory().getClusterId())
                        .addAllAncestors(further)
                        .addAllAncestors(inherited));
    }

    private Restore(MetadataImage image, Origin.Builder origin) {
        offset = image.offset();
        chunks = ImmutableList.copyOf(new SnapshotContent(image, Receipts.forgottenThrough(offset)).encode());
        var meta = SnapshotMeta.newBuilder().setIndex(1).setCreatedMs(image.timestampMs());
        Hasher digest = Hashing.sha256().newHasher();
        for (ByteString chunk : chunks) {
            meta.addChunks(Chunks.describe(chunk));
            digest.putBytes(chunk.asReadOnlyByteBuffer());
        }
        snapshot = meta.setOrigin(
                        origin.setDigest(ByteString.copyFrom(digest.hash().asBytes())))
                .build();
    }

    /** Where the new history starts. */
    public long offset() {
        return offset;
    }

    /** What all founders must agree on. */
    public Origin origin() {
        return snapshot.getOrigin();
    }

    /**
     * Makes one voter's data directory. After a failure or a crash no controller starts there until this has been run
     * again, and running it again after a success changes nothing.
     *
     * @throws ConfigurationException if the directory holds anything else
     * @throws StoreException if the disk fails
     */
    public void writeTo(Path dataDir, int nodeId) {
        var changes = new ArrayList<StoreChange>();
        for (ByteString chunk : chunks) {
            changes.add(new StoreChange.StageChunk(changes.size(), chunk));
        }
        changes.add(new StoreChange.InstallSnapshot(snapshot));
        DataDirs.create(() -> Seeding.seed(
                dataDir,
                nodeId,
                changes,
                found -> found.self().getNodeId() == nodeId
                        && found.founding() == null
                        && found.snapshots().equals(List.of(snapshot))));
    }
}
