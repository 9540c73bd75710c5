package io.quorate.server.core.streams;

import io.grpc.Status;
import io.quorate.metadata.ImageChunks;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.log.ImageChunk;
import io.quorate.server.core.state.LogCursor;
import io.quorate.transport.Link;
import java.util.Collections;
import java.util.Iterator;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Feeds one broker. It holds only a position, so a broker that stops reading costs nothing and delays nobody. */
final class LogStream extends ClientStream<FollowRequest, LogUpdate> {
    private final LongFunction<LogCursor> cursorAfter;
    private @Nullable LogCursor cursor;
    private Iterator<ImageChunk> image = Collections.emptyIterator();

    LogStream(Link<LogUpdate> link, Streams streams, LongFunction<LogCursor> cursorAfter) {
        super(link, streams.view(), streams.scheduler(), streams::remove);
        this.cursorAfter = cursorAfter;
    }

    @Override
    public void onMessage(FollowRequest request) {
        if (!request.hasAfterOffset()) {
            sendStatus();
        } else if (cursor != null || request.getAfterOffset() < -1) {
            close(Status.INVALID_ARGUMENT.withDescription("Send after_offset once per stream, as -1 or an offset."));
        } else {
            cursor = cursorAfter.apply(request.getAfterOffset());
            wake();
        }
    }

    @Override
    @Nullable
    LogUpdate nextMessage(@Nullable NodeStatus status) {
        LogCursor.Step step = cursor == null || image.hasNext() ? null : cursor.next();
        if (step instanceof LogCursor.Image next) {
            image = ImageChunks.of(next.image());
        }
        var update = LogUpdate.newBuilder();
        if (step instanceof LogCursor.Batches next) {
            update.addAllBatches(next.batches());
        } else if (image.hasNext()) {
            update.setImageChunk(image.next().toByteString()).setImageComplete(!image.hasNext());
        } else if (status == null) {
            return null;
        }
        return (status == null ? update : update.setStatus(status)).build();
    }
}
