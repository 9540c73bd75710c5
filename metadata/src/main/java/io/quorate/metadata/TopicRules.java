package io.quorate.metadata;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import java.util.Map;

/**
 * What a topic's configs, own or inherited, ask of its partitions. Controllers and brokers must agree on it, since whom
 * the one may elect depends on what the other may acknowledge.
 */
public record TopicRules(int configuredMinInSync, boolean uncleanElection) {
    public static TopicRules of(MetadataImage image, Topic topic) {
        Map<String, String> configs = EffectiveConfigs.of(image, topic);
        return new TopicRules(
                (int) ValueRule.number(configs.get(TopicKeys.MIN_IN_SYNC), 1),
                ValueRule.isTrue(configs.get(TopicKeys.UNCLEAN_ELECTION)));
    }

    public int minInSync(ImmutableIntArray replicas) {
        return Math.min(configuredMinInSync, replicas.length());
    }

    /** Whether a leader with this ISR acknowledges writes, which the replicas outside it then lack. */
    public boolean acceptsWrites(ImmutableIntArray isr, ImmutableIntArray replicas) {
        return isr.length() >= minInSync(replicas);
    }
}
