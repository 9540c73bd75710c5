package io.quorate.controller;

import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import java.util.ArrayList;
import java.util.List;

/** The records of one batch, as they are decided. Keeps the batch within {@link Limits#MAX_BATCH_BYTES}. */
final class Records {
    /** A result is logged in its batch's receipt. This holds that of a full write of elections or ISR changes. */
    private static final int MAX_RESULT_BYTES = 272 * 1024;

    /** Leaves room for the batch's author and its receipt. */
    private static final int MAX_BYTES = Limits.MAX_BATCH_BYTES - MAX_RESULT_BYTES - 16 * 1024;

    /** More than any one change of a partition. */
    private static final int SWEEP_RECORD_BYTES = 64 * 1024;

    private static final int FRAMING_BYTES = 4;

    private final List<MetadataRecord> records = new ArrayList<>(1);
    private int bytes;

    void add(MetadataRecord.Builder builder) {
        MetadataRecord record = builder.build();
        bytes += FRAMING_BYTES + record.getSerializedSize();
        Limits.require("The write would log at least", bytes, "bytes", MAX_BYTES, "Split it into smaller writes.");
        records.add(record);
    }

    /** Adds one of the image's standing records, unless it would change nothing. */
    void addStanding(MetadataImage tip, MetadataRecord.Builder builder) {
        if (!tip.standing().agreeWith(builder.build())) {
            add(builder);
        }
    }

    /** Refuses a write that leaves too many of those. */
    void requireRoomForStanding(MetadataImage tip) {
        if (!isEmpty()) {
            Limits.require(
                    "The cluster would have",
                    appliedTo(tip).standing().all().size(),
                    "quotas, credentials and configs of groups",
                    Limits.MAX_STANDING_RECORDS,
                    "Remove some first.");
        }
    }

    int count() {
        return records.size();
    }

    int bytes() {
        return bytes;
    }

    boolean isEmpty() {
        return records.isEmpty();
    }

    boolean hasRoomForSweep(int maxRecords) {
        return records.size() < maxRecords && bytes + SWEEP_RECORD_BYTES <= MAX_BYTES;
    }

    /** The image that the records so far would give, for deciding the rest of their batch. */
    MetadataImage appliedTo(MetadataImage tip) {
        return tip.apply(
                Batch.newBuilder()
                        .setBaseOffset(tip.offset() + 1)
                        .addAllRecords(records)
                        .build(),
                tip.term());
    }

    Decision.Append append(Cause cause) {
        return new Decision.Append(cause, records);
    }

    /** Appends the records, if there are any. */
    Decision decision(Cause cause, WriteResult result) {
        Limits.require(
                "The answer would have",
                result.getSerializedSize(),
                "bytes",
                MAX_RESULT_BYTES,
                "Split the write into several.");
        return records.isEmpty() ? new Decision.Unchanged(result) : new Decision.Append(cause, records, result);
    }
}
