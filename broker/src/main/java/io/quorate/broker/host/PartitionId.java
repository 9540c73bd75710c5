package io.quorate.broker.host;

import com.google.common.primitives.Ints;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Uuids;
import java.util.UUID;

/** Names a partition for good: a topic that is deleted and created again under its name has another id. */
public record PartitionId(UUID topicId, int index) {
    /**
     * Reads what {@link #toString} gives, which suits a file's name or a message's field.
     *
     * @throws IllegalArgumentException for any other text
     */
    public static PartitionId parse(String text) {
        int dash = text.lastIndexOf('-');
        UUID topicId = Uuids.parse(text.substring(0, Math.max(dash, 0)));
        Integer index = Ints.tryParse(text.substring(dash + 1));
        if (topicId == null || index == null) {
            throw new IllegalArgumentException(Refusal.quote(text) + " is not a partition's id. Write TOPIC_ID-INDEX.");
        }
        return new PartitionId(topicId, index);
    }

    @Override
    public String toString() {
        return Uuids.toText(topicId) + "-" + index;
    }
}
