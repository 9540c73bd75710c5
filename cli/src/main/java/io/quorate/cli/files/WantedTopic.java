package io.quorate.cli.files;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.proto.api.Failure;
import io.quorate.proto.cli.TopicSpec;
import java.util.Comparator;
import java.util.Map;

/**
 * One topic of a file.
 *
 * @param places what an error about one of its keys or configs begins with. The empty key stands for the whole topic
 */
public record WantedTopic(TopicSpec spec, Map<String, String> places) {
    private String placeOf(String key) {
        return verifyNotNull(places.getOrDefault(key, places.get("")));
    }

    /** The quorum's refusal of a config names its key. */
    public String placeFor(String key, Failure refusal) {
        return placeOf(
                switch (refusal.getReason()) {
                    case INVALID_PARTITIONS -> TopicFiles.PARTITIONS;
                    case INVALID_REPLICATION_FACTOR -> TopicFiles.FACTOR;
                    case INVALID_CONFIG ->
                        spec.getConfigsMap().keySet().stream()
                                .filter(refusal.getMessage()::contains)
                                .min(Comparator.<String>comparingInt(refusal.getMessage()::indexOf)
                                        .thenComparingInt(name -> -name.length()))
                                .orElse(key);
                    default -> key;
                });
    }
}
