package io.quorate.metadata;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.protobuf.ByteString;
import io.quorate.proto.Messages;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.MetadataRecord;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Replays only what the log says about a few topics, brokers, or the cluster, and parses as little of the rest as it can. */
public final class Excerpt {
    /** A batch's records about the subjects, between images that are right about those alone. */
    record Step(MetadataImage before, Batch batch, MetadataImage after) {}

    private static final int MAX_ONE_BYTE_LENGTH = 127;

    private final Set<ConfigResource> subjects;
    private final boolean topicsOnly;
    private final Set<Uuid> topicIds = new HashSet<>();
    /** A batch about one of the topics has one of these among its bytes. */
    private final List<String> marks = new ArrayList<>();

    private MetadataImage image;

    public Excerpt(MetadataImage base, Set<ConfigResource> subjects) {
        this.subjects = subjects;
        topicsOnly = subjects.stream().allMatch(subject -> subject.getType() == ConfigResource.Type.TOPIC);
        var editor = new ImageEditor(base, base.offset(), base.term(), base.timestampMs());
        editor.topics = TopicTable.EMPTY;
        for (ConfigResource subject : subjects) {
            String name = subject.getName();
            marks.add(name.length() <= MAX_ONE_BYTE_LENGTH ? (char) name.length() + name : name);
            Topic topic = subject.getType() == ConfigResource.Type.TOPIC ? base.topic(name) : null;
            if (topic != null) {
                editor.topics = editor.topics.plus(topic);
                follow(Uuids.toProto(topic.id()));
            }
        }
        image = editor.finish();
    }

    /** What has been replayed, as of that offset. */
    public MetadataImage imageAt(long offset) {
        return new ImageEditor(image, offset, image.term(), image.timestampMs()).finish();
    }

    /** Takes the log's next batch, unless it ends after that offset. Null if it was not about the subjects. */
    @CanIgnoreReturnValue
    @Nullable
    Step replay(CommittedBatch committed, long throughOffset) {
        if (topicsOnly && !isMarked(committed.getBatch())) {
            return null;
        }
        Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
        long offset = batch.getBaseOffset() + batch.getRecordsCount() - 1;
        List<MetadataRecord> records = new ArrayList<>(1);
        for (MetadataRecord record : batch.getRecordsList()) {
            if (offset <= throughOffset && concerns(record)) {
                records.add(record);
            }
        }
        if (records.isEmpty()) {
            return null;
        }
        MetadataImage before = image;
        var editor = new ImageEditor(before, offset, committed.getTerm(), batch.getTimestampMs());
        records.forEach(editor::replay);
        image = editor.finish();
        return new Step(
                before, batch.toBuilder().clearRecords().addAllRecords(records).build(), image);
    }

    public void advance(CommittedBatch committed, long throughOffset) {
        replay(committed, throughOffset);
    }

    private boolean isMarked(ByteString batch) {
        String bytes = batch.toString(StandardCharsets.ISO_8859_1);
        for (String mark : marks) {
            if (bytes.contains(mark)) {
                return true;
            }
        }
        return false;
    }

    private void follow(Uuid topicId) {
        topicIds.add(topicId);
        marks.add(topicId.toByteString().toString(StandardCharsets.ISO_8859_1));
    }

    private boolean concerns(MetadataRecord record) {
        if (record.hasTopic()
                && subjects.contains(ConfigResources.topic(record.getTopic().getName()))) {
            follow(record.getTopic().getTopicId());
        }
        return switch (record.getRecordCase()) {
            case TOPIC -> topicIds.contains(record.getTopic().getTopicId());
            case PARTITION -> topicIds.contains(record.getPartition().getTopicId());
            case PARTITION_CHANGE ->
                topicIds.contains(record.getPartitionChange().getTopicId());
            case PROTECTION -> topicIds.contains(record.getProtection().getTopicId());
            case REMOVE_TOPIC -> topicIds.contains(record.getRemoveTopic().getTopicId());
            case CONFIG -> subjects.contains(record.getConfig().getResource());
            case REGISTER_BROKER, BROKER_CHANGE, UNREGISTER_BROKER ->
                subjects.contains(ConfigResources.broker(Causes.brokerOf(record)));
            case ACL, REMOVE_ACL -> subjects.contains(ConfigResources.CLUSTER);
            default -> false;
        };
    }
}
