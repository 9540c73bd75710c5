package io.quorate.kafka.log;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.log.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.KRaftVersionRecord;
import org.apache.kafka.common.message.SnapshotFooterRecord;
import org.apache.kafka.common.message.SnapshotHeaderRecord;
import org.apache.kafka.common.message.VotersRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.ObjectSerializationCache;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.apache.kafka.metadata.MetadataRecordSerde;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.jspecify.annotations.Nullable;

/** Packs records into Kafka's batches, at consecutive offsets. A control record gets a batch of its own. */
final class KafkaBatches extends AbstractIterator<ByteString> {
    /** Short of the 8 MiB that a broker takes by more than the largest record. */
    private static final int FULL_IN_LOG_BYTES = 6 << 20;

    private static final int FULL_IN_SNAPSHOT_BYTES = 256 << 10;
    private static final int CONTROL_BATCH_BYTES = 16 << 10;
    private static final int FRAMING_BYTES = 16;

    private final PeekingIterator<ApiMessageAndVersion> records;
    private final int epoch;
    private final long timestampMs;
    private final int fullBytes;
    private long offset;

    private KafkaBatches(
            Iterator<ApiMessageAndVersion> records, long offset, long term, long timestampMs, int fullBytes) {
        this.records = Iterators.peekingIterator(records);
        this.offset = offset;
        this.epoch = Math.toIntExact(term);
        this.timestampMs = timestampMs;
        this.fullBytes = fullBytes;
    }

    static KafkaBatches of(Batch batch, long term) {
        return new KafkaBatches(
                Iterators.transform(batch.getRecordsList().iterator(), KafkaRecords::of),
                batch.getBaseOffset(),
                term,
                batch.getTimestampMs(),
                FULL_IN_LOG_BYTES);
    }

    /** The same image always gives the same bytes. */
    static KafkaBatches of(MetadataImage image) {
        return new KafkaBatches(ImageRecords.of(image), 0, image.term(), image.timestampMs(), FULL_IN_SNAPSHOT_BYTES);
    }

    @Override
    protected @Nullable ByteString computeNext() {
        if (!records.hasNext()) {
            return endOfData();
        }
        return UnsafeByteOperations.unsafeWrap((controlIsNext() ? control(take().message()) : data()).buffer());
    }

    /** Kafka's metadata records have numbers, and those of its Raft have none. */
    private boolean controlIsNext() {
        return verifyNotNull(records.peek()).message().apiKey() < 0;
    }

    private ApiMessageAndVersion take() {
        return verifyNotNull(records.next());
    }

    private MemoryRecords control(ApiMessage record) {
        ByteBuffer buffer = ByteBuffer.allocate(CONTROL_BATCH_BYTES);
        long at = offset++;
        return switch (record) {
            case VotersRecord voters -> MemoryRecords.withVotersRecord(at, timestampMs, epoch, buffer, voters);
            case KRaftVersionRecord version ->
                MemoryRecords.withKRaftVersionRecord(at, timestampMs, epoch, buffer, version);
            case SnapshotHeaderRecord header ->
                MemoryRecords.withSnapshotHeaderRecord(at, timestampMs, epoch, buffer, header);
            default ->
                MemoryRecords.withSnapshotFooterRecord(at, timestampMs, epoch, buffer, (SnapshotFooterRecord) record);
        };
    }

    private MemoryRecords data() {
        List<SimpleRecord> batch = new ArrayList<>();
        for (int bytes = 0; bytes < fullBytes && records.hasNext() && !controlIsNext(); ) {
            byte[] value = encode(take());
            batch.add(new SimpleRecord(timestampMs, value));
            bytes += FRAMING_BYTES + value.length;
        }
        long base = offset;
        offset += batch.size();
        return MemoryRecords.withRecords(base, Compression.NONE, epoch, batch.toArray(SimpleRecord[]::new));
    }

    private static byte[] encode(ApiMessageAndVersion record) {
        var cache = new ObjectSerializationCache();
        ByteBuffer value = ByteBuffer.allocate(MetadataRecordSerde.INSTANCE.recordSize(record, cache));
        MetadataRecordSerde.INSTANCE.write(record, cache, new ByteBufferAccessor(value));
        return value.array();
    }
}
