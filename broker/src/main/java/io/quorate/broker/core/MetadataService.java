package io.quorate.broker.core;

import com.google.common.collect.Iterators;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Queries;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Permissions;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Pacer;
import io.quorate.transport.Scheduler;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Answers clients from the cache, and holds back those that ask for an offset that it has yet to reach. */
final class MetadataService {
    private static final long MAX_WAIT_MS = 5000;
    private static final int MAX_WAITERS = 1024;

    /** A waiter keeps its request, so their sizes need a bound as well as their number. */
    private static final int MAX_WAITING_BYTES = 16 << 20;

    private record Waiter(MetadataRequest request, long deadlineMs) {}

    private final int brokerId;
    private final LogFollower cache;
    private final Scheduler scheduler;
    private final Pacer pacer;
    private final Map<MetadataStream, Waiter> waiters = new LinkedHashMap<>();
    private boolean open;

    MetadataService(int brokerId, LogFollower cache, Scheduler scheduler) {
        this.brokerId = brokerId;
        this.cache = cache;
        this.scheduler = scheduler;
        this.pacer = new Pacer(scheduler);
    }

    Endpoint<?, ?> endpoint() {
        return new Endpoint<>(
                BrokerMetadataGrpc.getDescribeMethod(),
                Endpoint.EVERY_ROLE,
                (link, caller) -> new MetadataStream(link, caller, scheduler, pacer, this));
    }

    /** Takes each change of the cache from when that is fit to be served. */
    void onChange() {
        open = true;
        tick();
    }

    void tick() {
        long nowMs = scheduler.monotonicMs();
        waiters.entrySet().removeIf(entry -> {
            Waiter waiter = entry.getValue();
            boolean due = canAnswer(waiter.request()) || nowMs >= waiter.deadlineMs();
            if (due) {
                reply(entry.getKey(), waiter.request());
            }
            return due;
        });
    }

    void ask(MetadataStream stream, MetadataRequest request) {
        if (canAnswer(request) || !request.hasAtLeast()) {
            reply(stream, request);
        } else if (hasRoomFor(request)) {
            waiters.put(stream, new Waiter(request, scheduler.monotonicMs() + MAX_WAIT_MS));
        } else {
            stream.refuse(new Refusal(
                    Reason.BUSY,
                    "Broker %d has too many requests waiting for offsets. Ask again.".formatted(brokerId)));
        }
    }

    void forget(MetadataStream stream) {
        waiters.remove(stream);
    }

    private boolean canAnswer(MetadataRequest request) {
        return open && cache.image().offset() >= request.getAtLeast();
    }

    private boolean hasRoomFor(MetadataRequest request) {
        long bytes = waiters.values().stream()
                .mapToLong(waiter -> waiter.request().getSerializedSize())
                .sum();
        return waiters.size() < MAX_WAITERS && bytes + request.getSerializedSize() <= MAX_WAITING_BYTES;
    }

    private void reply(MetadataStream stream, MetadataRequest request) {
        try {
            stream.answer(describe(stream.caller(), request));
        } catch (Refusal refusal) {
            stream.refuse(refusal);
        }
    }

    private Iterator<ClusterMetadata> describe(Principal caller, MetadataRequest request) {
        MetadataImage image = cache.image();
        if (!canAnswer(request)) {
            String lack = open
                    ? "has reached offset %d, not %d".formatted(image.offset(), request.getAtLeast())
                    : "has not yet caught up with the quorum";
            throw new Refusal(
                    Reason.BROKER_NOT_AVAILABLE, "Broker %d %s. Ask again, or ask another.".formatted(brokerId, lack));
        }
        if (!request.getSkipUnknown()) {
            Permissions.requireDescribe(caller, request.getTopicsList(), image);
        }
        var visibility = new Visibility(caller, image);
        long ageMs = cache.ageMs();
        return Iterators.transform(
                Queries.answer(image, query(image, request, visibility), brokerId),
                part -> visibility.filter(metadataOf(part).setAgeMs(ageMs).build()));
    }

    /** A router asks for all its topics at once, so one that it may not see is skipped like one that does not exist. */
    private static Read query(MetadataImage image, MetadataRequest request, Visibility visibility) {
        List<String> names = request.getTopicsList().stream()
                .filter(name -> !request.getSkipUnknown() || (image.topic(name) != null && visibility.shows(name)))
                .toList();
        // With every name skipped, the empty list would stand for all topics.
        return names.isEmpty() && request.getTopicsCount() > 0
                ? Read.newBuilder()
                        .setListBrokers(ListBrokers.getDefaultInstance())
                        .build()
                : Read.newBuilder()
                        .setDescribeCluster(DescribeCluster.newBuilder().addAllTopics(names))
                        .build();
    }

    private static ClusterMetadata.Builder metadataOf(Answer part) {
        return part.hasClusterMetadata()
                ? part.getClusterMetadata().toBuilder()
                : ClusterMetadata.newBuilder()
                        .setOffset(part.getBrokerList().getOffset())
                        .addAllBrokers(part.getBrokerList().getBrokersList());
    }
}
