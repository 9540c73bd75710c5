package io.quorate.kafka.node;

import io.quorate.metadata.Uuids;
import java.util.List;
import java.util.UUID;
import org.apache.kafka.common.Uuid;

/** Ids as Kafka's classes hold them. */
public final class Ids {
    private Ids() {}

    public static Uuid toKafka(io.quorate.proto.api.Uuid id) {
        return new Uuid(id.getHigh(), id.getLow());
    }

    public static Uuid toKafka(UUID id) {
        return new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    public static List<Uuid> toKafka(List<io.quorate.proto.api.Uuid> ids) {
        return ids.stream().map(Ids::toKafka).toList();
    }

    public static io.quorate.proto.api.Uuid toProto(Uuid id) {
        return Uuids.toProto(toJava(id));
    }

    public static List<io.quorate.proto.api.Uuid> toProto(List<Uuid> ids) {
        return ids.stream().map(Ids::toProto).toList();
    }

    public static UUID toJava(Uuid id) {
        return new UUID(id.getMostSignificantBits(), id.getLeastSignificantBits());
    }

    /** Brokers need one for each voter, and nothing of it but that it stays the same. */
    public static Uuid directoryOfVoter(int nodeId) {
        return new Uuid(1, nodeId);
    }
}
