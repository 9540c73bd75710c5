package io.quorate.server.core.calls;

import com.google.protobuf.ByteString;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.WriteId;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.NoOpRecord;
import io.quorate.proto.log.Receipt;
import io.quorate.raft.Raft;
import io.quorate.server.core.observe.Stopwatch;
import io.quorate.server.core.state.CommittedState;
import io.quorate.server.core.state.Receipts;
import io.quorate.transport.Scheduler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The leader's state with everything that it has proposed. Writes are decided against it; nobody is shown it. */
final class Tip {
    private static final List<MetadataRecord> NO_OP = List.of(
            MetadataRecord.newBuilder().setNoOp(NoOpRecord.getDefaultInstance()).build());

    private final Raft raft;
    private final CommittedState committed;
    private final Scheduler scheduler;
    private final Stopwatch stopwatch;
    private final long maxReceiptBytes;
    private final Receipts receipts;
    private MetadataImage image;
    private long index;
    private long proposedBytes;

    Tip(Raft raft, CommittedState committed, Scheduler scheduler, Stopwatch stopwatch, long maxReceiptBytes) {
        this.stopwatch = stopwatch;
        this.raft = raft;
        this.committed = committed;
        this.scheduler = scheduler;
        this.maxReceiptBytes = maxReceiptBytes;
        this.receipts = committed.receipts().copy();
        this.image = committed.image();
        this.index = committed.appliedIndex();
    }

    MetadataImage image() {
        return image;
    }

    Receipts receipts() {
        return receipts;
    }

    /** The last entry that this state rests on. */
    long index() {
        return index;
    }

    /** The size of all that this term has proposed. */
    long proposedBytes() {
        return proposedBytes;
    }

    /** Starts the receipt for a write. */
    Receipt.Builder receipt(WriteId id) {
        var receipt = Receipt.newBuilder()
                .setClientId(id.getClientId())
                .setSequence(id.getSequence())
                .setFirstIncomplete(id.getFirstIncomplete());
        receipts.excess(maxReceiptBytes).ifPresent(receipt::setForgetThrough);
        return receipt;
    }

    /** Logs an outcome that changed nothing. */
    void append(Receipt.Builder receipt) {
        append("", Cause.RETRY_SETTLED, NO_OP, receipt);
    }

    void append(String author, Cause cause, List<MetadataRecord> records, Receipt.@Nullable Builder receipt) {
        var builder = Batch.newBuilder()
                .setBaseOffset(image.offset() + 1)
                .setTimestampMs(Math.max(scheduler.wallClockMs(), image.timestampMs()))
                .setAuthor(author)
                .setCause(cause)
                .addAllRecords(records);
        Batch batch = (receipt == null ? builder : builder.setReceipt(receipt)).build();
        // Replayed first: a batch that cannot be would otherwise stop every node, on every restart.
        image = image.apply(batch, raft.term());
        receipts.replay(batch);
        ByteString encoded = batch.toByteString();
        index = raft.propose(encoded);
        proposedBytes += encoded.size();
        stopwatch.proposed(index);
        BrokerNews.log(cause, records);
        committed.expect(index, raft.term(), batch, image);
    }
}
