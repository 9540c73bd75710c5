package io.quorate.server.core.digests;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.quorate.metadata.ImageChunks;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.peer.ImageDigest;
import io.quorate.raft.membership.Roster;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.peers.Presence;
import io.quorate.server.core.state.CommittedState;
import io.quorate.transport.Scheduler;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes this node's digest at each marker, off its thread, and holds it against the others'. */
public final class Auditor {
    private static final Logger LOG = LoggerFactory.getLogger(Auditor.class);

    private final Roster roster;
    private final CommittedState state;
    private final Presence presence;
    private final Runnable announce;
    private final Scheduler scheduler;
    private final Executor worker;
    private final Timing timing;
    private boolean busy;
    private long judgeAtMs;
    private long alarmedOffset = -1;

    public Auditor(
            Roster roster,
            CommittedState state,
            Presence presence,
            Runnable announce,
            Scheduler scheduler,
            Executor worker,
            Timing timing) {
        this.roster = roster;
        this.state = state;
        this.presence = presence;
        this.announce = announce;
        this.scheduler = scheduler;
        this.worker = worker;
        this.timing = timing;
    }

    /** Returns why this node must stop, or null. */
    public @Nullable String tick(long nowMs) {
        MetadataImage marked = busy ? null : state.takeMarkedImage();
        if (marked != null) {
            digest(marked, nowMs);
        }
        if (nowMs < judgeAtMs || !presence.own().hasDigest()) {
            return null;
        }
        judgeAtMs = nowMs + timing.electionMs() / 2;
        var comparison = new Comparison(roster, presence);
        if (comparison.isOutvoted()) {
            return "at offset %d its image differs from the majority's".formatted(comparison.offset());
        }
        if (!comparison.isConsistent() && comparison.offset() != alarmedOffset) {
            alarmedOffset = comparison.offset();
            LOG.error(
                    "The controllers' images differ at offset {}: {}. One that a majority outvotes stops by itself."
                            + " Run `quorate quorum verify`",
                    alarmedOffset,
                    comparison.groups());
        }
        return null;
    }

    private void digest(MetadataImage image, long nowMs) {
        var digest = ImageDigest.newBuilder().setOffset(image.offset());
        busy = true;
        scheduler.offload(worker, () -> digest.setSha256(sha256(image)), () -> {
            busy = false;
            judgeAtMs = 0;
            presence.setOwnDigest(digest.build(), nowMs);
            announce.run();
        });
    }

    /** Equal images have equal chunks. */
    private static ByteString sha256(MetadataImage image) {
        Hasher hasher = Hashing.sha256().newHasher();
        ImageChunks.of(image)
                .forEachRemaining(
                        chunk -> hasher.putInt(chunk.getSerializedSize()).putBytes(chunk.toByteArray()));
        return ByteString.copyFrom(hasher.hash().asBytes());
    }
}
