package io.quorate.client.routing;

import static com.google.common.base.Preconditions.checkArgument;

import io.quorate.client.Partitioner;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** The topic that a call is for, and how its partition is chosen. */
public final class Destination {
    private static final int MAX_TOPIC_CHARS = 249;

    final String topic;
    final @Nullable IntUnaryOperator partitioner;

    private Destination(String topic, @Nullable IntUnaryOperator partitioner) {
        // One huge name would spoil the refresh that it shares with other topics.
        checkArgument(
                !topic.isEmpty() && topic.length() <= MAX_TOPIC_CHARS,
                "A topic's name has 1 to %s characters, not %s.",
                MAX_TOPIC_CHARS,
                topic.length());
        this.topic = topic;
        this.partitioner = partitioner;
    }

    /** The partition that the key hashes to, as in Kafka. */
    public static Destination key(String topic, byte[] key) {
        byte[] copy = key.clone();
        return new Destination(topic, count -> Partitioner.partition(copy, count));
    }

    /** Each partition that has a leader, in turn. */
    public static Destination any(String topic) {
        return new Destination(topic, null);
    }

    public static Destination partition(String topic, int index) {
        checkArgument(index >= 0, "Partition %s is negative. Partitions count from 0.", index);
        return new Destination(topic, count -> index);
    }
}
