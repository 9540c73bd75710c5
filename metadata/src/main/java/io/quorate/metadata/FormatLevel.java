package io.quorate.metadata;

import io.quorate.proto.api.FeatureRange;
import io.quorate.proto.log.FeatureLevelRecord;

/** Which of Quorate's own records and rules a log may hold. It rises once every node can read the next level. */
public final class FormatLevel {
    /** The feature that carries the level. */
    public static final String FEATURE = "quorate.version";

    public static final int FIRST = 1;

    /** The highest that this software reads and writes. It reads every lower one too. */
    public static final int HIGHEST = 1;

    private FormatLevel() {}

    public static int of(MetadataImage image) {
        return image.features().getOrDefault(FEATURE, 0);
    }

    public static FeatureRange supported() {
        return FeatureRange.newBuilder()
                .setName(FEATURE)
                .setMinLevel(FIRST)
                .setMaxLevel(HIGHEST)
                .build();
    }

    static void checkReadable(FeatureLevelRecord record) {
        if (record.getName().equals(FEATURE) && record.getLevel() > HIGHEST) {
            throw new TooNewException(record.getLevel());
        }
    }

    /** The log has moved to a level that this software cannot read. */
    public static final class TooNewException extends RuntimeException {
        private static final long serialVersionUID = 1L;

        TooNewException(int level) {
            super(
                    "The cluster's log is at format level %d, and this version of Quorate reads up to %d. Upgrade this node."
                            .formatted(level, HIGHEST));
        }
    }
}
