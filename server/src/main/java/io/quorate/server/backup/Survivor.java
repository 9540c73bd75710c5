package io.quorate.server.backup;

import io.quorate.log.StoppedStore;
import io.quorate.metadata.Backups;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Messages;
import io.quorate.proto.api.Backup;
import io.quorate.proto.log.Batch;
import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.SnapshotMeta;
import io.quorate.raft.store.StoreException;
import io.quorate.raft.store.StoredState;
import io.quorate.server.DataDirs;
import io.quorate.server.core.state.SnapshotContent;
import io.quorate.transport.ConfigurationException;
import java.nio.file.Path;

/**
 * A stopped controller whose quorum is lost.
 *
 * @param lastTerm that of its last entry. Of several survivors, the one with the highest term has the most that was
 *     acknowledged, and only within a term does the offset decide: a deposed leader's log may be longer (thesis §3.6.1).
 */
public record Survivor(Backup backup, long lastTerm) {
    private static final int READ_BYTES = 1 << 20;

    /**
     * All that its directory holds. That includes entries that it did not know to be committed, since the leader may have
     * acknowledged them. Nothing in the directory changes.
     *
     * @throws ConfigurationException if the directory is in use, or is not that of a member of a cluster
     * @throws StoreException if it is damaged
     */
    public static Survivor read(Path dataDir) {
        try (StoppedStore store = DataDirs.open(() -> StoppedStore.open(dataDir))) {
            Founding founding = store.state().founding();
            MetadataImage image = replay(store);
            if (founding == null || image.offset() < 0) {
                throw new ConfigurationException(
                        "The controller of %s never got as far as serving a cluster. Use another's directory, or an earlier backup."
                                .formatted(dataDir));
            }
            return new Survivor(
                    Backups.of(
                            image, founding.getHistory(), founding.getOrigin().getAncestorsList()),
                    store.state().lastTerm());
        }
    }

    private static MetadataImage replay(StoppedStore store) {
        StoredState state = store.state();
        MetadataImage image = MetadataImage.EMPTY;
        long index = 0;
        if (!state.snapshots().isEmpty()) {
            SnapshotMeta newest = state.snapshots().get(state.snapshots().size() - 1);
            image = SnapshotContent.read(store, newest).image();
            index = newest.getIndex();
        }
        while (index < state.lastIndex()) {
            for (Entry entry : store.entries(index + 1, state.lastIndex(), READ_BYTES)) {
                index = entry.getIndex();
                if (entry.hasData()) {
                    image = image.apply(Messages.parse(Batch.parser(), entry.getData()), entry.getTerm());
                }
            }
        }
        return image;
    }
}
