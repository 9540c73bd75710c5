package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.EffectiveConfigs;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import java.util.Map;

/** What a topic's configs, own or inherited, ask of its partitions. */
record TopicRules(int minInSync, boolean uncleanElection) {
    static TopicRules of(MetadataImage tip, Topic topic) {
        Map<String, String> configs = EffectiveConfigs.of(tip, topic);
        return new TopicRules(
                (int) ValueRule.number(configs.get(TopicKeys.MIN_IN_SYNC), 1),
                ValueRule.isTrue(configs.get(TopicKeys.UNCLEAN_ELECTION)));
    }

    /** Whether a leader with this ISR acknowledges writes, which the replicas outside it then lack. */
    boolean acceptsWrites(ImmutableIntArray isr, ImmutableIntArray replicas) {
        return isr.length() >= Math.min(minInSync, replicas.length());
    }
}
