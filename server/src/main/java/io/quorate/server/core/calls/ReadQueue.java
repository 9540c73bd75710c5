package io.quorate.server.core.calls;

import com.google.common.collect.Iterators;
import io.quorate.metadata.ImageChunks;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Queries;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Permissions;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.NodeStatuses;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.raft.Raft;
import io.quorate.raft.reads.ReadGrant;
import io.quorate.server.core.state.CommittedState;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads that this node serves from its own committed image, each once the image is as fresh as it asks. */
final class ReadQueue {
    /** A call that waits for a ticket to be granted, an index to be applied, or an offset to be reached. */
    private record Waiting(Call call, long until) {}

    private final Raft raft;
    private final CommittedState state;
    private final NodeView view;
    private final SlowReads slowReads;
    private final int maxCalls;
    private final Deque<Waiting> forTicket = new ArrayDeque<>();
    private final Deque<Waiting> forIndex = new ArrayDeque<>();
    private final Queue<Waiting> forOffset = new PriorityQueue<>(Comparator.comparingLong(Waiting::until));

    ReadQueue(Raft raft, CommittedState state, NodeView view, SlowReads slowReads, int maxCalls) {
        this.slowReads = slowReads;
        this.raft = raft;
        this.state = state;
        this.view = view;
        this.maxCalls = maxCalls;
    }

    void add(Call call) {
        Read read = call.request().getRead();
        // A node with no records yet has no state to show, not an empty one.
        long neededOffset = read.hasDescribeQuorum() && read.getStale() ? -1 : Math.max(0, read.getAtLeast());
        if (!isLinearizable(read) && state.image().offset() >= neededOffset) {
            serve(call);
        } else if (view.isTakingSnapshot()) {
            call.fail(Reason.QUORUM_UNAVAILABLE, view.whyNotCurrent());
        } else if (size() >= maxCalls) {
            call.fail(Reason.BUSY, "Controller %d has %d reads waiting. Retry shortly.".formatted(nodeId(), maxCalls));
        } else if (isLinearizable(read)) {
            forTicket.add(new Waiting(call, raft.requestRead()));
        } else {
            forOffset.add(new Waiting(call, neededOffset));
        }
    }

    int size() {
        return forTicket.size() + forIndex.size() + forOffset.size();
    }

    static boolean isLinearizable(Read read) {
        return !read.getStale() && !read.hasAtLeast();
    }

    void grant(ReadGrant grant) {
        drain(forTicket, grant.ticket(), call -> forIndex.add(new Waiting(call, grant.index())));
    }

    void release() {
        slowReads.release();
        drain(forIndex, state.appliedIndex(), this::serve);
        drain(forOffset, state.image().offset(), this::serve);
    }

    /** Fails the reads that arrived before that time, so that their callers can try elsewhere. */
    void expire(long arrivedBeforeMs) {
        expire(forTicket, arrivedBeforeMs, waiting -> view.whyLeaderless());
        expire(
                forIndex,
                arrivedBeforeMs,
                waiting -> "Controller %d is still catching up. Ask another.".formatted(nodeId()));
        expire(
                forOffset,
                arrivedBeforeMs,
                waiting -> "Controller %d has reached offset %d, not yet %d."
                        .formatted(nodeId(), state.image().offset(), waiting.until()));
    }

    private static void expire(Queue<Waiting> queue, long arrivedBeforeMs, Function<Waiting, String> why) {
        Call.failOld(queue, Waiting::call, arrivedBeforeMs, Reason.QUORUM_UNAVAILABLE, why);
    }

    private static void drain(Queue<Waiting> queue, long reached, Consumer<Call> action) {
        while (!queue.isEmpty() && queue.element().until() <= reached) {
            action.accept(queue.remove().call());
        }
    }

    private void serve(Call call) {
        if (SlowReads.include(call.request().getRead())) {
            slowReads.serve(call);
            return;
        }
        MetadataImage image = state.image();
        call.answer(() -> {
            Permissions.require(call.principal(), call.request(), image);
            return new Visibility(call.principal(), image)
                    .filter(answer(call.request().getRead(), image));
        });
    }

    private Iterator<Answer> answer(Read read, MetadataImage image) {
        return switch (read.getQueryCase()) {
            case DESCRIBE_QUORUM ->
                Iterators.singletonIterator(
                        Answer.newBuilder().setQuorumStatus(view.quorum()).build());
            case TAKE_BACKUP -> backup(image, view.status());
            default -> Queries.answer(image, read, nodeId());
        };
    }

    private static Iterator<Answer> backup(MetadataImage image, NodeStatus status) {
        if (!status.hasHistory()) {
            throw new Refusal(Reason.QUORUM_UNAVAILABLE, NodeStatuses.whyLeaderless(status));
        }
        return Iterators.transform(
                ImageChunks.of(image),
                chunk -> Answer.newBuilder()
                        .setBackup(Backup.newBuilder()
                                .setOffset(image.offset())
                                .setHistory(status.getHistory())
                                .addAllAncestors(chunk.getIndex() == 0 ? status.getAncestorsList() : List.of())
                                .addImageChunks(chunk.toByteString()))
                        .build());
    }

    private int nodeId() {
        return raft.self().getNodeId();
    }
}
