package io.quorate.controller.plan;

import com.google.common.collect.ImmutableSet;
import io.quorate.metadata.Broker;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.UnknownFields;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicFactor;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Checks what a plan is asked to do. */
public final class Goals {
    /** A goal is one record, and one item of a snapshot's chunk. */
    private static final int MAX_BYTES = 96 << 10;

    private Goals() {}

    /**
     * The goal in its one form: in order, with topics' ids, and with no field that this version does not know.
     *
     * @throws Refusal if it names what is not there
     */
    public static PlanGoal checked(MetadataImage image, PlanGoal goal) {
        if ((goal.getDrainCount() + goal.getFactorsCount() == 0 && !goal.getRebalance()) || UnknownFields.in(goal)) {
            throw new Refusal(Reason.INVALID_REQUEST, "The plan has no goal, or one that needs a newer quorum.");
        }
        requireSmall(goal);
        var checked = PlanGoal.newBuilder().setRebalance(goal.getRebalance());
        for (int id : new TreeSet<>(goal.getDrainList())) {
            // One that was unregistered by force has left replicas behind.
            checked.addDrain(
                    image.replicaCount(id) > 0 ? id : Lookups.broker(image, id).id());
        }
        Map<String, TopicFactor> factors = new TreeMap<>();
        for (TopicFactor asked : goal.getFactorsList()) {
            if (factors.put(asked.getTopic(), checked(image, asked)) != null) {
                throw new Refusal(
                        Reason.INVALID_REQUEST,
                        "Topic " + Refusal.quote(asked.getTopic()) + " is named twice. Name it once.");
            }
        }
        PlanGoal whole = checked.addAllFactors(factors.values()).build();
        requireSmall(whole);
        return whole;
    }

    private static void requireSmall(PlanGoal goal) {
        if (goal.getSerializedSize() > MAX_BYTES) {
            throw new Refusal(
                    Reason.POLICY_VIOLATION,
                    "The plan's goal takes more than " + MAX_BYTES + " bytes. Name fewer topics at a time.");
        }
    }

    private static TopicFactor checked(MetadataImage image, TopicFactor asked) {
        Topic topic = Lookups.topic(image, asked.getTopic());
        int factor = asked.getReplicationFactor();
        if (factor < 1 || factor > image.brokers().size()) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR,
                    "The replication factor of " + Refusal.quote(topic.name()) + " would be " + factor
                            + ". Use 1 or more, and at most the number of brokers, which is "
                            + image.brokers().size() + ".");
        }
        return TopicFactor.newBuilder()
                .setTopic(topic.name())
                .setTopicId(Uuids.toText(topic.id()))
                .setReplicationFactor(factor)
                .build();
    }

    /** The brokers that can take replicas now. */
    public static ImmutableSet<Integer> targets(MetadataImage image, PlanGoal goal) {
        return image.brokers().stream()
                .filter(broker -> broker.active()
                        && !broker.cordoned()
                        && !goal.getDrainList().contains(broker.id()))
                .map(Broker::id)
                .collect(ImmutableSet.toImmutableSet());
    }
}
