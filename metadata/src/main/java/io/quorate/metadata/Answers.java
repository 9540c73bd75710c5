package io.quorate.metadata;

import static com.google.common.base.Preconditions.checkArgument;

import io.quorate.proto.api.Answer;
import io.quorate.proto.api.TopicInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Joins an answer that came in parts. */
public final class Answers {
    private Answers() {}

    /** The whole answer, given all its parts in order. */
    public static Answer merge(List<Answer> parts) {
        checkArgument(!parts.isEmpty(), "an answer has at least one part");
        if (parts.size() == 1) {
            return parts.get(0);
        }
        // Protobuf's merge joins lists and maps, and the parts agree on every other field.
        Answer.Builder whole = Answer.newBuilder();
        parts.forEach(whole::mergeFrom);
        if (whole.hasTopicDescriptions()) {
            List<TopicInfo> topics = rejoined(whole.getTopicDescriptions().getTopicsList());
            whole.getTopicDescriptionsBuilder().clearTopics().addAllTopics(topics);
        } else if (whole.hasClusterMetadata()) {
            List<TopicInfo> topics = rejoined(whole.getClusterMetadata().getTopicsList());
            whole.getClusterMetadataBuilder().clearTopics().addAllTopics(topics);
        }
        return whole.build();
    }

    private static List<TopicInfo> rejoined(List<TopicInfo> slices) {
        Map<String, TopicInfo> byId = new LinkedHashMap<>();
        for (TopicInfo slice : slices) {
            byId.merge(
                    slice.getId(),
                    slice,
                    (start, rest) -> start.toBuilder().mergeFrom(rest).build());
        }
        return List.copyOf(byId.values());
    }
}
