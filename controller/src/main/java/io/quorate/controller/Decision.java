package io.quorate.controller;

import io.quorate.proto.api.Failure;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import java.util.List;

/** What to do about a write. A result's offset is left unset, for whoever appends to the log to fill in. */
public sealed interface Decision {
    /** Append these records, of which there is at least one, as one batch. */
    record Append(Cause cause, List<MetadataRecord> records, WriteResult result) implements Decision {
        Append(Cause cause, List<MetadataRecord> records) {
            this(cause, records, WriteResult.getDefaultInstance());
        }
    }

    /** The write succeeds with nothing to log. */
    record Unchanged(WriteResult result) implements Decision {}

    /** The write fails and changes nothing. */
    record Refuse(Failure failure) implements Decision {}
}
