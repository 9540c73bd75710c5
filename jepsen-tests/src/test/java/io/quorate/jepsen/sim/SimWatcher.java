package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import io.quorate.client.core.Calls;
import io.quorate.client.core.WatchFeed;
import io.quorate.metadata.Changes;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import java.util.List;

/** One production {@link WatchFeed} of a random kind, held against the committed log batch by batch. */
final class SimWatcher implements WatchFeed.Sink {
    private final CommittedLog log;
    private final long committedAtStart;
    private final Watch watch;
    private final WatchFeed feed;
    private boolean positioned;
    private long offset;
    int images;
    Reason ending;

    SimWatcher(World world, CommittedLog log, Calls calls, long knownOffset) {
        var request = Watch.newBuilder();
        switch (world.random().nextInt(4)) {
            case 0 -> request.setImage(true);
            case 1 -> request.setAfterOffset(world.random().nextLong(-1, knownOffset + 1));
            case 2 -> request.setAfterOffset(knownOffset);
            default -> {}
        }
        if (world.chance(0.3)) {
            request.addTopics("a");
        }
        if (world.chance(0.2)) {
            request.addTypes(Change.Type.TOPIC_DELETED).addTypes(Change.Type.BROKER_FENCED);
        }
        this.log = log;
        this.committedAtStart = log.lastOffset();
        this.watch = request.build();
        this.positioned = watch.hasAfterOffset();
        this.offset = watch.hasAfterOffset() ? watch.getAfterOffset() : -1;
        this.feed = calls.watch(watch, this);
    }

    void pause(boolean paused) {
        feed.pause(paused);
    }

    boolean isAtRest() {
        return ending != null || offset == log.lastOffset();
    }

    @Override
    public void onBatch(ChangeBatch batch) {
        verify(ending == null, "a batch after the end");
        assertThat(batch.getOffset()).as("a watch's position").isBetween(offset, log.lastOffset());
        verify(
                positioned || batch.getOffset() >= committedAtStart,
                "a watch from now started at %s",
                batch.getOffset());
        switch (batch.getKind()) {
            case IMAGE -> {
                verify(watch.getImage(), "an image that was not asked for");
                assertThat(batch.getChangesList())
                        .isEqualTo(wanted(Lists.newArrayList(Changes.ofImage(log.imageAt(batch.getOffset())))));
                images++;
            }
            case CHANGES -> {
                verify(positioned, "changes before the watch's start");
                assertThat(changesThrough(batch.getOffset()))
                        .as("the changes after %d", offset)
                        .containsExactly(batch.getChangesList());
            }
            default -> {
                verify(positioned || !watch.getImage(), "progress before the image");
                verify(
                        !positioned || changesThrough(batch.getOffset()).isEmpty(),
                        "progress overtook a change after %s",
                        offset);
            }
        }
        positioned = true;
        offset = batch.getOffset();
    }

    @Override
    public void onFailure(Failure failure) {
        ending = failure.getReason();
        verify(
                ending == Reason.QUORUM_UNAVAILABLE || (ending == Reason.OFFSET_OUT_OF_RANGE && !watch.getImage()),
                "%s",
                failure);
    }

    /** What the watcher is due from its position on, a list for each batch. */
    private List<List<Change>> changesThrough(long lastOffset) {
        return log.batches().subMap(offset, false, lastOffset, true).entrySet().stream()
                .map(batch -> wanted(Changes.of(
                        log.imageAt(batch.getValue().getBaseOffset() - 1),
                        batch.getValue(),
                        log.imageAt(batch.getKey()))))
                .filter(changes -> !changes.isEmpty())
                .toList();
    }

    private List<Change> wanted(List<Change> changes) {
        return changes.stream()
                .filter(change ->
                        watch.getTopicsCount() == 0 || watch.getTopicsList().contains(change.getTopic()))
                .filter(change ->
                        watch.getTypesCount() == 0 || watch.getTypesList().contains(change.getType()))
                .toList();
    }
}
