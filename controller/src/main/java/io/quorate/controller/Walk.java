package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.primitives.Ints;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.Reason;
import java.util.function.BooleanSupplier;
import java.util.function.ObjIntConsumer;

/**
 * One pass over partitions, by topic name and index, in steps of bounded cost. It holds nothing but its place, so each
 * step sees the tip as it then is. Topics that appear behind it are passed over, and were created right.
 */
final class Walk {
    /** Looking takes time too, and a walk that finds little to do must not keep the leader from its other work. */
    static final int MAX_LOOKS_PER_STEP = 30_000;

    private static final int LOOKS_PER_TOPIC = 10;

    private String topicName = "";
    private int nextIndex;

    /** Goes on from a {@link #place}, or begins if that is empty. */
    static Walk from(String place) {
        Walk walk = new Walk();
        if (!place.isEmpty()) {
            int colon = place.indexOf(':');
            Integer index = colon < 0 ? null : Ints.tryParse(place.substring(colon + 1));
            if (index == null || index < 0) {
                throw new Refusal(
                        Reason.INVALID_REQUEST,
                        quote(place) + " is no place to resume from. Pass on the last result's, or none.");
            }
            walk.topicName = place.substring(0, colon);
            walk.nextIndex = index;
        }
        return walk;
    }

    String place() {
        return topicName + ":" + nextIndex;
    }

    Iterable<Topic> topicsLeft(MetadataImage tip) {
        return tip.topicsFrom(topicName);
    }

    /** Visits partitions of these topics for as long as there is room. True if it got through them all. */
    boolean step(Iterable<Topic> topics, BooleanSupplier hasRoom, ObjIntConsumer<Topic> visit) {
        int looks = 0;
        for (Topic topic : topics) {
            if (!topic.name().equals(topicName)) {
                topicName = topic.name();
                nextIndex = 0;
            }
            for (looks += LOOKS_PER_TOPIC; nextIndex < topic.partitionCount(); nextIndex++) {
                if (++looks > MAX_LOOKS_PER_STEP || !hasRoom.getAsBoolean()) {
                    return false;
                }
                visit.accept(topic, nextIndex);
            }
        }
        return true;
    }
}
