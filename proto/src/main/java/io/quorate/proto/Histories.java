package io.quorate.proto;

import com.google.protobuf.TextFormat;
import io.quorate.proto.api.History;
import java.util.UUID;

/** Names a history for people. */
public final class Histories {
    private Histories() {}

    public static String describe(History history) {
        var foundingId = new UUID(
                history.getFoundingId().getHigh(), history.getFoundingId().getLow());
        return "cluster '%s' (founding id %s)"
                .formatted(TextFormat.escapeBytes(history.getClusterIdBytes()), foundingId);
    }
}
