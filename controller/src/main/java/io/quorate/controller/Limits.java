package io.quorate.controller;

import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;

/** The bounds on what may be written. A write that would pass one is refused before anything large is allocated. */
public final class Limits {
    /** An encoded batch, with its author and receipt. */
    public static final int MAX_BATCH_BYTES = 3 * 1024 * 1024;

    public static final int MAX_BROKERS = 2_000;
    public static final int MAX_HOST_CHARS = 255;
    public static final int MAX_RACK_CHARS = 255;

    public static final int MAX_TOPIC_NAME_CHARS = 249;
    public static final int MAX_PARTITIONS_PER_TOPIC = 10_000;
    /** Partitions times replication factor. */
    public static final int MAX_REPLICAS_PER_TOPIC = 100_000;

    public static final int MAX_PARTITIONS_IN_CLUSTER = 5_000_000;
    public static final int MAX_ISR_CHANGES_PER_WRITE = 10_000;

    public static final int MAX_CONFIG_KEY_CHARS = 255;
    public static final int MAX_CONFIG_VALUE_CHARS = 32_767;
    public static final int MAX_CONFIG_EDITS_PER_WRITE = 10_000;
    public static final int MAX_CONFIGS_PER_TOPIC_OR_BROKER = 1_000;
    public static final int MAX_CLUSTER_CONFIGS = 1_000_000;

    private Limits() {}

    /** Refuses a count above its limit: "The topic would have 12 partitions, and the limit is 10. Ask for fewer." */
    static void require(String subject, long count, String things, long limit, String remedy) {
        if (count > limit) {
            throw new Refusal(
                    Reason.POLICY_VIOLATION,
                    subject + " " + count + " " + things + ", and the limit is " + limit + ". " + remedy);
        }
    }
}
