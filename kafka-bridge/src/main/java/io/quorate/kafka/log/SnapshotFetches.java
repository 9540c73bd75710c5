package io.quorate.kafka.log;

import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.primitives.Ints;
import io.quorate.kafka.node.NodeLink;
import io.quorate.transport.Address;
import io.quorate.transport.grpc.RefusalLog;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.message.FetchSnapshotResponseData;
import org.apache.kafka.common.message.FetchSnapshotResponseData.PartitionSnapshot;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.jspecify.annotations.Nullable;

/** One connection's download of a snapshot. A broker that asks for anything but the next bytes is sent back to the start. */
public final class SnapshotFetches {
    private static final int MAX_CHUNK_BYTES = 1 << 20;

    private final NodeLink node;
    private final Snapshots snapshots;
    private final Executor workers;
    private final RefusalLog log;
    private Snapshot.@Nullable Download download;

    public SnapshotFetches(NodeLink node, Snapshots snapshots, Executor workers, RefusalLog log) {
        this.node = node;
        this.snapshots = snapshots;
        this.workers = workers;
        this.log = log;
    }

    public CompletableFuture<FetchSnapshotResponseData> fetch(FetchSnapshotRequestData request) {
        MetadataPartition.requireCluster(request.clusterId(), node.standing(), log);
        var asked = MetadataPartition.in(
                request.topics(),
                topic -> topic.name().equals(MetadataPartition.TOPIC),
                FetchSnapshotRequestData.TopicSnapshot::partitions,
                FetchSnapshotRequestData.PartitionSnapshot::partition);
        Lead lead = Lead.of(node.standing(), asked.currentLeaderEpoch());
        Snapshot snapshot = snapshots.endingAt(asked.snapshotId().endOffset());
        Snapshot.Download from = snapshot != null && asked.position() == 0 ? new Snapshot.Download(snapshot) : download;
        download = null;
        if (!lead.isHere()
                || snapshot == null
                || snapshot.epoch() != asked.snapshotId().epoch()
                || from == null
                || !from.isAt(snapshot, asked.position())) {
            return completedFuture(response(
                    lead.isHere() ? lead.failing(Errors.SNAPSHOT_NOT_FOUND) : lead,
                    new PartitionSnapshot().setUnalignedRecords(MemoryRecords.EMPTY)));
        }
        int maxBytes = Ints.constrainToRange(request.maxBytes(), 1, MAX_CHUNK_BYTES);
        return snapshot.size()
                .thenApplyAsync(size -> from.next(maxBytes), workers)
                .thenApplyAsync(
                        chunk -> {
                            long size = snapshot.size().join();
                            download = asked.position() + chunk.size() < size ? from : null;
                            return response(
                                    lead,
                                    new PartitionSnapshot()
                                            .setSnapshotId(new FetchSnapshotResponseData.SnapshotId()
                                                    .setEndOffset(snapshot.endOffset())
                                                    .setEpoch(snapshot.epoch()))
                                            .setSize(size)
                                            .setPosition(asked.position())
                                            .setUnalignedRecords(
                                                    MemoryRecords.readableRecords(chunk.asReadOnlyByteBuffer())));
                        },
                        node::hop);
    }

    private static FetchSnapshotResponseData response(Lead lead, PartitionSnapshot data) {
        data.setErrorCode(lead.error().code())
                .setCurrentLeader(new FetchSnapshotResponseData.LeaderIdAndEpoch()
                        .setLeaderId(lead.leaderId())
                        .setLeaderEpoch(lead.epoch()));
        var response = new FetchSnapshotResponseData()
                .setTopics(List.of(new FetchSnapshotResponseData.TopicSnapshot()
                        .setName(MetadataPartition.TOPIC)
                        .setPartitions(List.of(data))));
        Address address = lead.address();
        if (address != null) {
            response.nodeEndpoints()
                    .add(new FetchSnapshotResponseData.NodeEndpoint()
                            .setNodeId(lead.leaderId())
                            .setHost(address.host())
                            .setPort(address.port()));
        }
        return response;
    }
}
