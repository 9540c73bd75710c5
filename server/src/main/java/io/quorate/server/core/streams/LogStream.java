package io.quorate.server.core.streams;

import io.quorate.metadata.ImageChunks;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Reason;
import io.quorate.proto.log.ImageChunk;
import io.quorate.server.core.state.LogCursor;
import io.quorate.server.core.state.Timeline;
import io.quorate.transport.Link;
import java.util.Collections;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Feeds one broker. It holds only a position, so a broker that stops reading costs nothing and delays nobody. */
final class LogStream extends ClientStream<FollowRequest, LogUpdate> {
    private final Timeline timeline;
    private @Nullable LogCursor cursor;
    private Iterator<ImageChunk> image = Collections.emptyIterator();

    LogStream(Link<LogUpdate> link, Streams streams) {
        super(link, streams);
        this.timeline = streams.timeline();
    }

    @Override
    public void onMessage(FollowRequest request) {
        if (!request.hasAfterOffset()) {
            sendStatus();
        } else if (cursor != null || request.getAfterOffset() < -1) {
            close(FailureStatus.of(Reason.INVALID_REQUEST, "Send after_offset once per stream, as -1 or an offset."));
        } else {
            cursor = timeline.follow(request.getAfterOffset());
            wakeBulk();
        }
    }

    @Override
    boolean holdsImage() {
        return image.hasNext();
    }

    @Override
    @Nullable
    LogUpdate nextPrompt(@Nullable NodeStatus status) {
        return status == null ? null : LogUpdate.newBuilder().setStatus(status).build();
    }

    @Override
    @Nullable
    LogUpdate nextBulk() {
        LogCursor.Step step = cursor == null || image.hasNext() ? null : cursor.next();
        if (step instanceof LogCursor.Batches next) {
            return LogUpdate.newBuilder().addAllBatches(next.batches()).build();
        }
        if (step instanceof LogCursor.Image next) {
            image = ImageChunks.of(next.image());
        }
        return image.hasNext()
                ? LogUpdate.newBuilder()
                        .setImageChunk(image.next().toByteString())
                        .setImageComplete(!image.hasNext())
                        .build()
                : null;
    }
}
