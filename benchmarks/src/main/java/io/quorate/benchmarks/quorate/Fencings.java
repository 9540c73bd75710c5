package io.quorate.benchmarks.quorate;

import io.quorate.benchmarks.process.Time;
import io.quorate.client.ChangeStream;
import io.quorate.client.QuorateClient;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Watch;

/** Counts the fencings in the log after an offset, by a watch. */
public final class Fencings implements AutoCloseable {
    private final ChangeStream stream;
    private int count;
    private long offset = -1;

    public Fencings(QuorateClient client, long afterOffset) throws Exception {
        stream = Time.await(client.watch(Watch.newBuilder()
                .setAfterOffset(afterOffset)
                .addTypes(Change.Type.BROKER_FENCED)
                .build()));
    }

    public int countThrough(long lastOffset) throws InterruptedException {
        while (offset < lastOffset) {
            ChangeBatch batch = stream.next(Time.PATIENCE).orElseThrow();
            count += batch.getChangesCount();
            offset = batch.getOffset();
        }
        return count;
    }

    @Override
    public void close() {
        stream.close();
    }
}
