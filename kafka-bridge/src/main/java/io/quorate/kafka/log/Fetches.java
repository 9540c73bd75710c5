package io.quorate.kafka.log;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import io.quorate.controller.BrokerKinds;
import io.quorate.kafka.node.NodeLink;
import io.quorate.proto.Messages;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.log.Batch;
import io.quorate.server.core.Standing;
import io.quorate.server.core.state.LogCursor;
import io.quorate.transport.Address;
import io.quorate.transport.grpc.RefusalLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FetchRequest;
import org.jspecify.annotations.Nullable;

/** One connection's fetches of the log. Brokers get committed records only, so their logs never diverge. */
public final class Fetches {
    private static final long MAX_WAIT_MS = 5_000;
    private static final long NO_HIGH_WATERMARK = -1;

    /** A broker's latest fetch. */
    public record Progress(int brokerId, Uuid directoryId, long offset, long atMs, long caughtUpAtMs) {}

    private record Rendered(ByteString bytes, long endOffset) {}

    private final NodeLink node;
    private final Snapshots snapshots;
    private final Executor workers;
    private final RefusalLog log;
    private @Nullable LogCursor cursor;
    private long cursorOffset;
    private @Nullable Progress progress;

    public Fetches(NodeLink node, Snapshots snapshots, Executor workers, RefusalLog log) {
        this.node = node;
        this.snapshots = snapshots;
        this.workers = workers;
        this.log = log;
    }

    public Optional<Progress> progress() {
        return Optional.ofNullable(progress);
    }

    public CompletableFuture<FetchResponseData> fetch(FetchRequestData request) {
        MetadataPartition.requireCluster(request.clusterId(), node.standing(), log);
        FetchPartition asked = MetadataPartition.in(
                request.topics(),
                topic -> topic.topicId().equals(Uuid.METADATA_TOPIC_ID)
                        || topic.topic().equals(MetadataPartition.TOPIC),
                FetchRequestData.FetchTopic::partitions,
                FetchPartition::partition);
        if (asked.fetchOffset() < 0) {
            throw new InvalidRequestException("The fetch offset is negative.");
        }
        long nowMs = System.currentTimeMillis();
        boolean caughtUp = asked.fetchOffset() > node.standing().image().offset();
        progress = new Progress(
                FetchRequest.replicaId(request),
                asked.replicaDirectoryId(),
                asked.fetchOffset(),
                nowMs,
                caughtUp ? nowMs : progress().map(Progress::caughtUpAtMs).orElse(-1L));
        return attempt(
                asked, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(Math.min(request.maxWaitMs(), MAX_WAIT_MS)));
    }

    private CompletableFuture<FetchResponseData> attempt(FetchPartition asked, long deadlineNanos) {
        Standing now = node.standing();
        Lead lead = Lead.of(now, asked.currentLeaderEpoch());
        long end = highWatermark(now);
        if (!lead.isHere()) {
            return completedFuture(response(lead, NO_HIGH_WATERMARK, empty()));
        }
        if (end != NO_HIGH_WATERMARK && asked.fetchOffset() > end) {
            log.warn(
                    "A Kafka broker holds more of the log than this quorum has, so it followed another under the same cluster id. It is given nothing.");
            return completedFuture(response(lead.failing(Errors.BROKER_NOT_AVAILABLE), NO_HIGH_WATERMARK, empty()));
        }
        if (asked.fetchOffset() < end) {
            return read(asked.fetchOffset()).thenApply(data -> {
                // The records may be of a later term than the one that was checked.
                Standing after = node.standing();
                Lead still = Lead.of(after, asked.currentLeaderEpoch());
                return still.isHere()
                        ? response(still, after.image().offset() + 1, data)
                        : response(still, NO_HIGH_WATERMARK, empty());
            });
        }
        long leftNanos = deadlineNanos - System.nanoTime();
        return end > asked.highWatermark() || leftNanos <= 0
                ? completedFuture(response(lead, end, empty()))
                : node.nextChange(leftNanos).thenCompose(changed -> attempt(asked, deadlineNanos));
    }

    /** It is unknown until the term's first entry is applied, as it must never fall. */
    private long highWatermark(Standing now) {
        String objection = BrokerKinds.objection(now.image(), true);
        if (objection != null) {
            log.warn("A Kafka broker is given nothing. " + objection);
        }
        return objection == null && now.inOffice() && now.image().offset() >= 0
                ? now.image().offset() + 1
                : NO_HIGH_WATERMARK;
    }

    private CompletableFuture<PartitionData> read(long offset) {
        LogCursor from = cursor != null && cursorOffset == offset ? cursor : node.follow(offset - 1);
        cursor = null;
        return node.read(from).thenCompose(found -> {
            LogCursor.Step step = found.orElse(null);
            if (step instanceof LogCursor.Batches batches) {
                return CompletableFuture.supplyAsync(() -> render(batches.batches()), workers)
                        .thenApplyAsync(
                                rendered -> {
                                    cursor = from;
                                    cursorOffset = rendered.endOffset();
                                    return new PartitionData()
                                            .setRecords(MemoryRecords.readableRecords(
                                                    rendered.bytes().asReadOnlyByteBuffer()));
                                },
                                node::hop);
            }
            return completedFuture(
                    step instanceof LogCursor.Image image ? offer(snapshots.beyond(offset, image.image())) : empty());
        });
    }

    private static Rendered render(List<CommittedBatch> batches) {
        List<ByteString> bytes = new ArrayList<>();
        long endOffset = 0;
        for (CommittedBatch committed : batches) {
            Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
            KafkaBatches.of(batch, committed.getTerm()).forEachRemaining(bytes::add);
            endOffset = batch.getBaseOffset() + batch.getRecordsCount();
        }
        return new Rendered(ByteString.copyFrom(bytes), endOffset);
    }

    private static PartitionData offer(Snapshot snapshot) {
        return empty().setSnapshotId(new FetchResponseData.SnapshotId()
                .setEndOffset(snapshot.endOffset())
                .setEpoch(snapshot.epoch()));
    }

    private static PartitionData empty() {
        return new PartitionData().setRecords(MemoryRecords.EMPTY);
    }

    private static FetchResponseData response(Lead lead, long highWatermark, PartitionData data) {
        data.setErrorCode(lead.error().code())
                .setHighWatermark(highWatermark)
                .setCurrentLeader(new FetchResponseData.LeaderIdAndEpoch()
                        .setLeaderId(lead.leaderId())
                        .setLeaderEpoch(lead.epoch()));
        var response = new FetchResponseData()
                .setResponses(List.of(new FetchResponseData.FetchableTopicResponse()
                        .setTopic(MetadataPartition.TOPIC)
                        .setTopicId(Uuid.METADATA_TOPIC_ID)
                        .setPartitions(List.of(data))));
        Address address = lead.address();
        if (address != null) {
            response.nodeEndpoints()
                    .add(new FetchResponseData.NodeEndpoint()
                            .setNodeId(lead.leaderId())
                            .setHost(address.host())
                            .setPort(address.port()));
        }
        return response;
    }
}
