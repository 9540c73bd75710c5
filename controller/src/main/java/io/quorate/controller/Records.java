package io.quorate.controller;

import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import java.util.ArrayList;
import java.util.List;

/** The records of one batch, as they are decided. Keeps the batch within {@link Limits#MAX_BATCH_BYTES}. */
final class Records {
    /** Leaves room for the batch's author and its receipt, which may list a refusal for every ISR change. */
    private static final int MAX_BYTES = Limits.MAX_BATCH_BYTES - 256 * 1024;

    /** More than any one record of a sweep, whose longest lists every broker. */
    private static final int SWEEP_RECORD_BYTES = 64 + 5 * Limits.MAX_BROKERS;

    private static final int FRAMING_BYTES = 4;

    private final List<MetadataRecord> records = new ArrayList<>(1);
    private int bytes;

    void add(MetadataRecord.Builder builder) {
        MetadataRecord record = builder.build();
        bytes += FRAMING_BYTES + record.getSerializedSize();
        Limits.require("The write would log at least", bytes, "bytes", MAX_BYTES, "Split it into smaller writes.");
        records.add(record);
    }

    boolean isEmpty() {
        return records.isEmpty();
    }

    boolean hasRoomForSweep(int maxRecords) {
        return records.size() < maxRecords && bytes + SWEEP_RECORD_BYTES <= MAX_BYTES;
    }

    Decision.Append append(Cause cause) {
        return new Decision.Append(cause, records);
    }

    /** Appends the records, if there are any. */
    Decision decision(Cause cause, WriteResult result) {
        return records.isEmpty() ? new Decision.Unchanged(result) : new Decision.Append(cause, records, result);
    }
}
