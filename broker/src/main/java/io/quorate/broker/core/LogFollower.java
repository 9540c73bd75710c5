package io.quorate.broker.core;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Lineage;
import io.quorate.client.core.Preference;
import io.quorate.client.core.Uplink;
import io.quorate.metadata.ImageLoader;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.Messages;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.Scheduler;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Follows the committed log from any controller into the cache, and resumes elsewhere by offset. */
final class LogFollower implements Uplink.Listener<LogUpdate> {
    private static final Logger LOG = LoggerFactory.getLogger(LogFollower.class);
    private static final Uplink.Protocol<FollowRequest, LogUpdate> FOLLOW = new Uplink.Protocol<>(
            QuorumGrpc.getFollowMethod(),
            FollowRequest.getDefaultInstance(),
            update -> update.hasStatus() ? update.getStatus() : null);
    private static final long COMPLAIN_AFTER_MS = 5000;
    private static final long PROBE_MS = 250;
    private static final long NO_PROBE = -1;
    private static final int MAX_WARNINGS = 100;

    /** A cache that reaches this offset is as fresh as the question that it answered. */
    private record Goal(long offset, long askedAtMs) {}

    interface Listener {
        /** Called with each status that names the history, before anything of that history is applied. */
        void onStatus(NodeStatus status);

        /** The first image of a history comes with the delta from an empty one. */
        void onChange(MetadataImage image, MetadataDelta delta);
    }

    private final Uplink<FollowRequest, LogUpdate> uplink;
    private final Scheduler scheduler;
    private final Listener listener;
    private volatile MetadataImage image = MetadataImage.EMPTY;
    private volatile long currentAtMs;
    private @Nullable Lineage lineage;
    private @Nullable ImageLoader loading;
    private boolean requested;
    private long probeAtMs;
    private long probeSentAtMs = NO_PROBE;
    private @Nullable Goal goal;
    private boolean everInTouch;
    private boolean complained;
    private final Set<String> refusedControllers = new HashSet<>();

    LogFollower(ClientContext context, Listener listener) {
        this.uplink = new Uplink<>(FOLLOW, Preference.FOLLOWER, context, this);
        this.scheduler = context.environment().scheduler();
        this.listener = listener;
        this.currentAtMs = scheduler.monotonicMs();
    }

    MetadataImage image() {
        return image;
    }

    /** The history of the cache, which must not be empty. */
    Lineage lineage() {
        return verifyNotNull(lineage);
    }

    /** How long ago the cache last matched a controller that was in touch with the leader. */
    long ageMs() {
        return scheduler.monotonicMs() - currentAtMs;
    }

    void tick() {
        uplink.want(true);
        long nowMs = scheduler.monotonicMs();
        if (probeSentAtMs == NO_PROBE && nowMs >= probeAtMs) {
            probeSentAtMs = nowMs;
            probeAtMs = nowMs + PROBE_MS;
            uplink.ping();
        }
        uplink.tick();
        Failure refusal = everInTouch ? null : uplink.takeRefusal();
        if (refusal != null) {
            throw new ConfigurationException(refusal.getReason() + ": " + refusal.getMessage());
        }
        if (!complained && ageMs() >= COMPLAIN_AFTER_MS) {
            complained = true;
            String why = uplink.whyOutOfTouch();
            LOG.warn("The cache is falling behind. {}", Objects.requireNonNullElse(why, "The log is arriving slowly."));
        }
    }

    @Override
    public void onStreamChanged() {
        loading = null;
        probeSentAtMs = scheduler.monotonicMs();
        requested = false;
    }

    /** The log of a restored history cannot follow on a cache of the old one, so that asks for a whole image. */
    private void request(NodeStatus status) {
        requested = true;
        uplink.send(FollowRequest.newBuilder()
                .setAfterOffset(isOfCache(status) ? image.offset() : -1)
                .build());
    }

    private boolean isOfCache(NodeStatus status) {
        return lineage != null && lineage.history().equals(status.getHistory());
    }

    @Override
    public void onMessage(LogUpdate update) {
        if (update.hasStatus()) {
            takeStatus(update.getStatus());
        }
        if (update.hasImageChunk()) {
            load(Messages.parse(ImageChunk.parser(), update.getImageChunk()), update.getImageComplete());
        }
        for (CommittedBatch committed : update.getBatchesList()) {
            Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
            MetadataImage before = image;
            image = before.apply(batch, committed.getTerm());
            listener.onChange(image, MetadataDelta.of(before, batch, image));
        }
        if (goal != null && image.offset() >= goal.offset()) {
            currentAtMs = goal.askedAtMs();
            goal = null;
            if (complained && ageMs() < COMPLAIN_AFTER_MS) {
                complained = false;
                LOG.info("The cache is current again, at offset {}", image.offset());
            }
        }
    }

    private void takeStatus(NodeStatus status) {
        if (status.hasHistory()) {
            everInTouch = true;
            listener.onStatus(status);
            if (!requested) {
                request(status);
            }
        }
        if (probeSentAtMs != NO_PROBE && status.getCurrent() && goal == null) {
            goal = new Goal(status.getOffset(), probeSentAtMs);
        }
        probeSentAtMs = NO_PROBE;
    }

    private void load(ImageChunk chunk, boolean last) {
        ImageLoader loader = loading == null ? new ImageLoader() : loading;
        loader.add(chunk);
        loading = last ? null : loader;
        if (last) {
            MetadataImage before = image;
            MetadataImage after = loader.finish();
            verify(
                    after.offset() > before.offset(),
                    "offset %s would take the cache back from %s",
                    after.offset(),
                    before.offset());
            NodeStatus source = verifyNotNull(uplink.status());
            MetadataImage base = isOfCache(source) ? before : MetadataImage.EMPTY;
            image = after;
            lineage = Lineage.of(source);
            LOG.info("Caught up to offset {} by snapshot", after.offset());
            listener.onChange(after, MetadataDelta.between(base, after));
        }
    }

    @Override
    public void onForeign(String problem) {
        // Once it is serving, a broker does better to keep its cache and wait for its own quorum to return.
        if (!everInTouch) {
            throw new ConfigurationException(
                    problem + " Correct --quorum, or give this broker an empty --data-dir to join that cluster.");
        }
        if (refusedControllers.size() < MAX_WARNINGS && refusedControllers.add(problem)) {
            LOG.warn("{} This broker keeps its cache, and waits for its own quorum", problem);
        }
    }
}
