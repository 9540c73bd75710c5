package io.quorate.jepsen.chaos;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.Lists;
import io.grpc.Status;
import io.quorate.jepsen.check.CacheCheck;
import io.quorate.metadata.Answers;
import io.quorate.metadata.ImageLoader;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Queries;
import io.quorate.proto.Messages;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Read;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import io.quorate.transport.Environment;
import io.quorate.transport.Link;

/** Follows one controller's log as a broker does, but past the proxy, and notes whom it takes for the leader. */
final class LogRecorder implements Link.Listener<LogUpdate> {
    private static final long REDIAL_MS = 250;

    private final Node node;
    private final Environment environment;
    private final Evidence evidence;
    private final History history;
    private final String witness;
    private Link<FollowRequest> link;
    private boolean requested;
    private ImageLoader loading;
    private volatile long offset;
    private volatile boolean retired;

    LogRecorder(Node node, Environment environment, Evidence evidence, History history) {
        this.node = node;
        this.environment = environment;
        this.evidence = evidence;
        this.history = history;
        this.witness = "the log stream of " + node;
        this.offset = evidence.wholeThrough();
        environment.scheduler().execute(this::dial);
    }

    long offset() {
        return offset;
    }

    void retire() {
        retired = true;
    }

    private void dial() {
        if (!retired) {
            requested = false;
            loading = new ImageLoader();
            link = environment.dialer().dial(node.address, QuorumGrpc.getFollowMethod(), this);
        }
    }

    @Override
    public void onClosed(Status reason) {
        environment.scheduler().schedule(REDIAL_MS, this::dial);
    }

    @Override
    public void onMessage(LogUpdate update) {
        take(update.getStatus());
        if (update.hasImageChunk()) {
            loading.add(Messages.parse(ImageChunk.parser(), update.getImageChunk()));
        }
        if (update.getImageComplete()) {
            take(loading.finish());
            loading = new ImageLoader();
        }
        update.getBatchesList().forEach(committed -> take(Messages.parse(Batch.parser(), committed.getBatch())));
        if (offset > evidence.wholeThrough()) {
            // An image has skipped batches that no other stream has brought yet, so ask for them.
            link.close(Status.CANCELLED);
            onClosed(Status.CANCELLED);
        }
    }

    private void take(NodeStatus status) {
        if (status.hasLeaderId()) {
            int leader = status.getLeaderId();
            int first = history.leaderOf(status.getTerm(), leader);
            evidence.checkLater(
                    witness, () -> verify(first == leader, "%s and %s lead term %s", first, leader, status.getTerm()));
        }
        if (status.hasHistory() && !requested) {
            requested = true;
            offset = Math.min(offset, evidence.wholeThrough());
            link.send(FollowRequest.newBuilder().setAfterOffset(offset).build());
        }
    }

    private void take(MetadataImage image) {
        long before = offset;
        Read all = Read.newBuilder()
                .setDescribeCluster(DescribeCluster.getDefaultInstance())
                .build();
        evidence.checkLater(witness, () -> {
            verify(image.offset() > before, "An image at offset %s came after offset %s", image.offset(), before);
            new CacheCheck(node.name, evidence.ledger, evidence.leaders)
                    .see(Answers.merge(Lists.newArrayList(Queries.answer(image, all, 0)))
                            .getClusterMetadata());
        });
        offset = image.offset();
    }

    private void take(Batch batch) {
        long before = offset;
        long base = batch.getBaseOffset();
        evidence.checkLater(witness, () -> verify(base == before + 1, "Offset %s came after %s", base, before));
        evidence.add(batch);
        offset = base + batch.getRecordsCount() - 1;
        evidence.sawCommitted(witness, offset);
    }
}
