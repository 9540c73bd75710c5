package io.quorate.kafka.log;

import io.quorate.metadata.Refusal;
import io.quorate.server.core.Standing;
import io.quorate.transport.grpc.RefusalLog;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.apache.kafka.common.errors.InconsistentClusterIdException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.internals.Topic;
import org.jspecify.annotations.Nullable;

/** The one partition that holds the log, as Kafka names it. */
public final class MetadataPartition {
    public static final String TOPIC = Topic.CLUSTER_METADATA_TOPIC_NAME;

    private MetadataPartition() {}

    /** The request's part for that partition, which must be its only one. */
    public static <T, P> P in(
            List<T> topics, Predicate<T> isTheTopic, Function<T, List<P>> partitions, ToIntFunction<P> index) {
        List<P> asked =
                topics.size() == 1 && isTheTopic.test(topics.get(0)) ? partitions.apply(topics.get(0)) : List.of();
        if (asked.size() != 1 || index.applyAsInt(asked.get(0)) != 0) {
            throw new InvalidRequestException("A controller has only partition 0 of " + TOPIC + ".");
        }
        return asked.get(0);
    }

    /** A node that is not yet founded has no id to compare, and nothing to give. */
    static void requireCluster(@Nullable String clusterId, Standing node, RefusalLog log) {
        String own = node.history().getClusterId();
        if (clusterId != null && !own.isEmpty() && !own.equals(clusterId)) {
            String why =
                    "A Kafka broker is formatted for cluster %s, but this is %s. Format it with this id, or point it at its own quorum."
                            .formatted(Refusal.quote(clusterId), Refusal.quote(own));
            log.warn(why);
            throw new InconsistentClusterIdException(why);
        }
    }
}
