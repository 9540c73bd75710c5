package io.quorate.metadata;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import io.quorate.proto.api.Uuid;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Ids as the wire and Kafka's tools write them. */
public final class Uuids {
    private static final int BYTES = 16;
    private static final int TEXT_LENGTH = 22;

    private Uuids() {}

    public static UUID fromProto(Uuid id) {
        return new UUID(id.getHigh(), id.getLow());
    }

    public static Uuid toProto(UUID id) {
        return Uuid.newBuilder()
                .setHigh(id.getMostSignificantBits())
                .setLow(id.getLeastSignificantBits())
                .build();
    }

    public static ImmutableList<UUID> fromProtos(List<Uuid> ids) {
        return ids.isEmpty() ? ImmutableList.of() : ImmutableList.copyOf(Lists.transform(ids, Uuids::fromProto));
    }

    public static List<Uuid> toProtos(List<UUID> ids) {
        return Lists.transform(ids, Uuids::toProto);
    }

    /** 22 characters of URL-safe base64. */
    public static String toText(UUID id) {
        ByteBuffer bytes =
                ByteBuffer.allocate(BYTES).putLong(id.getMostSignificantBits()).putLong(id.getLeastSignificantBits());
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes.array());
    }

    /** The id for which {@link #toText} gives this text, or null if there is none. */
    public static @Nullable UUID parse(String text) {
        if (text.length() != TEXT_LENGTH || text.endsWith("=")) {
            return null;
        }
        try {
            ByteBuffer bytes = ByteBuffer.wrap(Base64.getUrlDecoder().decode(text));
            UUID id = new UUID(bytes.getLong(), bytes.getLong());
            // The decoder ignores the last character's spare bits, which would give one id sixteen spellings.
            return toText(id).equals(text) ? id : null;
        } catch (IllegalArgumentException notBase64) {
            return null;
        }
    }

    /** Never one of the small ids that Kafka reserves, nor one with a dash, which could pass for a command's option. */
    public static UUID random(RandomGenerator random) {
        while (true) {
            UUID id = new UUID(random.nextLong(), random.nextLong());
            if (id.getMostSignificantBits() != 0 && !toText(id).contains("-")) {
                return id;
            }
        }
    }
}
