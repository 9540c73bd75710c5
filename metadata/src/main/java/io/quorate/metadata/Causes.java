package io.quorate.metadata;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import io.quorate.proto.Messages;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.PastChange;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Says why a change was made. A sweep's batch does not name its reason, so this remembers what last befell each broker. */
final class Causes {
    private static final ImmutableMap<Cause, String> MISHAPS = Maps.immutableEnumMap(Map.of(
            Cause.SESSION_EXPIRED, "was silent for a whole session",
            Cause.CONNECTION_LOST, "lost its connection",
            Cause.FENCE_REQUESTED, "asked to be fenced",
            Cause.SHUTDOWN_BEGUN, "was told to stop",
            Cause.BROKER_REGISTERED, "started",
            Cause.BROKER_UNREGISTERED, "was unregistered",
            Cause.DIRECTORY_FAILED, "lost a log directory"));

    private final Map<Integer, String> lastMishaps = new HashMap<>();

    static int brokerOf(MetadataRecord record) {
        return switch (record.getRecordCase()) {
            case REGISTER_BROKER -> record.getRegisterBroker().getBrokerId();
            case BROKER_CHANGE -> record.getBrokerChange().getBrokerId();
            case UNREGISTER_BROKER -> record.getUnregisterBroker().getBrokerId();
            default -> -1;
        };
    }

    /** To be given every batch. */
    void note(ByteString bytes) {
        String mishap = MISHAPS.get(causeOf(bytes));
        if (mishap != null) {
            Messages.parse(Batch.parser(), bytes)
                    .getRecordsList()
                    .forEach(record -> lastMishaps.put(brokerOf(record), mishap));
        }
    }

    /** Reads no further than the cause, as a batch can hold thousands of records. */
    private static Cause causeOf(ByteString batch) {
        try {
            CodedInputStream fields = batch.newCodedInput();
            for (int tag = fields.readTag();
                    WireFormat.getTagFieldNumber(tag) <= Batch.CAUSE_FIELD_NUMBER;
                    tag = fields.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) == Batch.CAUSE_FIELD_NUMBER) {
                    return Objects.requireNonNullElse(Cause.forNumber(fields.readEnum()), Cause.CAUSE_UNSPECIFIED);
                }
                fields.skipField(tag);
            }
            return Cause.CAUSE_UNSPECIFIED;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if the change's type says it all. */
    String explain(Cause cause, PastChange.Value before, PastChange.Value after) {
        if (after.hasBroker()) {
            return MISHAPS.containsKey(cause) ? "it " + MISHAPS.get(cause) : "";
        }
        if (!after.hasPartition()) {
            return cause == Cause.PLAN_ADVANCED ? "the throttle of a plan of moves" : "";
        }
        PartitionInfo partition = after.getPartition();
        String why = switch (cause) {
            case EVICTION_SWEEP, BROKER_UNREGISTERED, DIRECTORY_FAILED -> whoLeft(before.getPartition(), partition);
            case ELECTION_SWEEP -> "broker " + partition.getLeader() + " returned";
            case ISR_ALTERED ->
                before.getPartition().getReplicasList().equals(partition.getReplicasList())
                        ? "its leader reported who is in sync"
                        : "its new replicas caught up";
            case PARTITION_REASSIGNED -> "a reassignment was asked for, or cancelled";
            case LEADERS_ELECTED -> "an election was asked for";
            case LEADERS_REBALANCED -> "the periodic return to preferred leaders";
            case PLAN_ADVANCED -> "a plan of moves";
            case CONFIGS_ALTERED, CONFIG_SWEEP -> "a config changed";
            case DIRECTORIES_ASSIGNED -> "a replica changed its log directory";
            default -> "";
        };
        return partition.getRecovering() && !before.getPartition().getRecovering()
                ? why + "; the election was unclean"
                : why;
    }

    private String whoLeft(PartitionInfo before, PartitionInfo after) {
        return Stream.concat(Stream.of(before.getLeader()).filter(id -> id >= 0), before.getIsrList().stream())
                .filter(id -> !after.getIsrList().contains(id))
                .findFirst()
                .or(() -> before.getEligibleList().stream()
                        .filter(id -> !after.getEligibleList().contains(id))
                        .findFirst())
                .map(id -> "broker " + id + " " + lastMishaps.getOrDefault(id, "went away"))
                .orElse("a broker went away");
    }
}
