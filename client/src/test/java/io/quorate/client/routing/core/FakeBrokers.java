package io.quorate.client.routing.core;

import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.TopicInfo;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import io.quorate.transport.Scheduler;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;

/** Brokers' metadata services, on a clock that the test moves. */
final class FakeBrokers implements Scheduler, Dialer {
    record Asked(Address broker, List<String> topics) {}

    private record Event(long atMs, long order, Runnable task) {}

    final List<Asked> asked = new ArrayList<>();
    final Set<Address> dead = new HashSet<>();
    final Set<Address> frozen = new HashSet<>();
    final Map<String, TopicInfo> topics = new HashMap<>();
    List<Integer> brokerIds = List.of(1, 2, 3);
    long offset = 100;
    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::atMs).thenComparingLong(Event::order));
    private long nowMs;
    private long scheduled;

    static Address broker(int id) {
        return new Address("broker" + id, 1);
    }

    /** Sets a topic with one partition for each leader, all at that leader epoch. */
    void topic(String name, long id, int leaderEpoch, int... leaders) {
        var topic = TopicInfo.newBuilder().setName(name).setId(Uuids.toText(new UUID(1, id)));
        for (int index = 0; index < leaders.length; index++) {
            topic.addPartitionsBuilder()
                    .setIndex(index)
                    .setLeader(leaders[index])
                    .setLeaderEpoch(leaderEpoch);
        }
        topics.put(name, topic.build());
    }

    void runFor(long durationMs) {
        long endMs = nowMs + durationMs;
        while (!events.isEmpty() && events.element().atMs() <= endMs) {
            Event next = events.remove();
            nowMs = next.atMs();
            next.task().run();
        }
        nowMs = endMs;
    }

    @Override
    public void execute(Runnable task) {
        schedule(0, task);
    }

    @Override
    public void schedule(long delayMs, Runnable task) {
        events.add(new Event(nowMs + delayMs, scheduled++, task));
    }

    @Override
    public long monotonicMs() {
        return nowMs;
    }

    @Override
    public long wallClockMs() {
        return nowMs;
    }

    private MetadataReply answer(MetadataRequest request) {
        var answer = ClusterMetadata.newBuilder().setOffset(offset);
        brokerIds.forEach(id -> answer.addBrokers(
                BrokerInfo.newBuilder().setId(id).setAddress(broker(id).toString())));
        request.getTopicsList().stream()
                .filter(topics::containsKey)
                .map(topics::get)
                .forEach(answer::addTopics);
        return MetadataReply.newBuilder().setMetadata(answer).build();
    }

    @Override
    public <Q, R> Link<Q> dial(Address address, MethodDescriptor<Q, R> method, Link.Listener<R> listener) {
        return new Link<>() {
            private boolean closed;

            @Override
            public void send(Q message) {
                var request = (MetadataRequest) message;
                asked.add(new Asked(address, request.getTopicsList()));
                schedule(2, () -> {
                    if (!closed && dead.contains(address)) {
                        listener.onClosed(Status.UNAVAILABLE.withDescription("Connection refused"));
                    } else if (!closed && !frozen.contains(address)) {
                        listener.onMessage(method.parseResponse(
                                answer(request).toByteString().newInput()));
                        listener.onClosed(Status.OK);
                    }
                });
            }

            @Override
            public boolean writable() {
                return !closed;
            }

            @Override
            public void pauseReading(boolean paused) {}

            @Override
            public void close(Status reason) {
                closed = true;
            }
        };
    }
}
