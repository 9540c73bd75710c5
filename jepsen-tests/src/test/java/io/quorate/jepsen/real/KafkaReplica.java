package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.metadata.BeginTransactionRecord;
import org.apache.kafka.common.metadata.EndTransactionRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FetchResponse;
import org.apache.kafka.common.requests.FetchSnapshotResponse;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.MetadataProvenance;
import org.apache.kafka.metadata.MetadataRecordSerde;

/** Follows a controller's log as a broker does, into Kafka's own image. A record that does not fit fails the test. */
final class KafkaReplica {
    private final KafkaSocket socket;
    private MetadataImage image = MetadataImage.EMPTY;
    private long offset;
    private int epoch;
    private int lastFetchedEpoch;

    KafkaReplica(KafkaSocket socket) {
        this.socket = socket;
    }

    static FetchRequestData fetch(int epoch, long offset, int lastFetchedEpoch) {
        var partition = new FetchRequestData.FetchPartition()
                .setCurrentLeaderEpoch(epoch)
                .setFetchOffset(offset)
                .setLastFetchedEpoch(lastFetchedEpoch)
                .setPartitionMaxBytes(1 << 20);
        return new FetchRequestData()
                .setMaxBytes(1 << 20)
                .setReplicaState(new FetchRequestData.ReplicaState().setReplicaId(999))
                .setTopics(List.of(new FetchRequestData.FetchTopic()
                        .setTopicId(Uuid.METADATA_TOPIC_ID)
                        .setPartitions(List.of(partition))));
    }

    /** The image at the end of the committed log. */
    MetadataImage caughtUp() throws IOException {
        while (true) {
            var answer = ((FetchResponse) socket.call(fetch(epoch, offset, lastFetchedEpoch)))
                    .data()
                    .responses()
                    .get(0)
                    .partitions()
                    .get(0);
            if (answer.currentLeader().leaderEpoch() > epoch) {
                epoch = answer.currentLeader().leaderEpoch();
                continue;
            }
            assertThat(Errors.forCode(answer.errorCode())).isEqualTo(Errors.NONE);
            if (answer.snapshotId().endOffset() >= 0) {
                image = MetadataImage.EMPTY;
                offset = 0;
                replay(download(answer.snapshotId()));
                offset = answer.snapshotId().endOffset();
            } else {
                replay((MemoryRecords) FetchResponse.recordsOrFail(answer));
            }
            if (offset >= answer.highWatermark()) {
                return image;
            }
        }
    }

    private MemoryRecords download(FetchResponseData.SnapshotId id) throws IOException {
        ByteString bytes = ByteString.EMPTY;
        for (long size = 1; bytes.size() < size; ) {
            var partition = new FetchSnapshotRequestData.PartitionSnapshot()
                    .setCurrentLeaderEpoch(epoch)
                    .setPosition(bytes.size())
                    .setSnapshotId(new FetchSnapshotRequestData.SnapshotId()
                            .setEndOffset(id.endOffset())
                            .setEpoch(id.epoch()));
            // Small chunks, which cut through batches.
            var request = new FetchSnapshotRequestData()
                    .setMaxBytes(1000)
                    .setTopics(List.of(new FetchSnapshotRequestData.TopicSnapshot()
                            .setName("__cluster_metadata")
                            .setPartitions(List.of(partition))));
            var chunk = ((FetchSnapshotResponse) socket.call(request))
                    .data()
                    .topics()
                    .get(0)
                    .partitions()
                    .get(0);
            assertThat(Errors.forCode(chunk.errorCode())).isEqualTo(Errors.NONE);
            size = chunk.size();
            bytes = bytes.concat(ByteString.copyFrom(((MemoryRecords) chunk.unalignedRecords()).buffer()));
        }
        return MemoryRecords.readableRecords(ByteBuffer.wrap(bytes.toByteArray()));
    }

    private void replay(MemoryRecords records) {
        for (var batch : records.batches()) {
            assertThat(batch.baseOffset()).isEqualTo(offset);
            var delta = new MetadataDelta.Builder().setImage(image).build();
            if (!batch.isControlBatch()) {
                for (var record : batch) {
                    ApiMessage message = MetadataRecordSerde.INSTANCE
                            .read(new ByteBufferAccessor(record.value()), record.valueSize())
                            .message();
                    // KRaft founds its cluster in a transaction.
                    if (!(message instanceof BeginTransactionRecord || message instanceof EndTransactionRecord)) {
                        delta.replay(message);
                    }
                }
            }
            image = delta.apply(MetadataProvenance.EMPTY);
            offset = batch.nextOffset();
            lastFetchedEpoch = batch.partitionLeaderEpoch();
        }
    }
}
