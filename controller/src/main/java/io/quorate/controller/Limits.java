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
    public static final int MAX_DIRECTORIES_PER_BROKER = 100;
    public static final int MAX_FEATURES_PER_BROKER = 100;
    public static final int MAX_FEATURE_NAME_CHARS = 255;

    public static final int MAX_TOPIC_NAME_CHARS = 249;
    public static final int MAX_PARTITIONS_PER_TOPIC = 10_000;
    /** Partitions times replication factor. */
    public static final int MAX_REPLICAS_PER_TOPIC = 100_000;
    /** Those that a reassignment adds and removes count too. */
    public static final int MAX_REPLICAS_PER_PARTITION = 256;

    public static final int MAX_PARTITIONS_IN_CLUSTER = 20_000_000;
    public static final int MAX_ISR_CHANGES_PER_WRITE = 10_000;
    /** A write that has more to do says where to resume. */
    public static final int MAX_ELECTIONS_PER_WRITE = 1_000;

    /** Of a plan, on all brokers together. */
    public static final int MAX_MOVES_IN_FLIGHT = 10_000;

    public static final int MAX_CONFIG_KEY_CHARS = 255;
    /** In UTF-8. Kafka's records hold no more. */
    public static final int MAX_CONFIG_VALUE_BYTES = 32_767;

    public static final int MAX_CONFIG_EDITS_PER_WRITE = 10_000;
    /** Appends and subtractions, whose cost follows the stored value and not the request. */
    public static final int MAX_LIST_EDITS_PER_WRITE = 32;

    public static final int MAX_CONFIGS_PER_TOPIC_OR_BROKER = 1_000;
    public static final int MAX_CLUSTER_CONFIGS = 1_000_000;

    public static final int MAX_ACLS = 50_000;
    public static final int MAX_ACLS_PER_WRITE = 1_000;
    /** Filters that leave a field open, each of which has to be tried on every ACL. */
    public static final int MAX_OPEN_FILTERS_PER_WRITE = 4;
    /** An ACL's name, principal or host. */
    public static final int MAX_ACL_TEXT_CHARS = 512;

    public static final int MAX_LISTENERS_PER_BROKER = 100;
    /** Of a user, a client, a group or a listener. */
    public static final int MAX_NAME_CHARS = 512;
    /** Quotas, credentials, and configs of groups and of client metrics, all together. */
    public static final int MAX_STANDING_RECORDS = 1_000_000;

    private Limits() {}

    static void requirePerWrite(long count, String things, long limit) {
        require("The write has", count, things, limit, "Split it into several.");
    }

    /** Refuses a count above its limit: "The topic would have 12 partitions, and the limit is 10. Ask for fewer." */
    static void require(String subject, long count, String things, long limit, String remedy) {
        if (count > limit) {
            throw new Refusal(
                    Reason.POLICY_VIOLATION,
                    subject + " " + count + " " + things + ", and the limit is " + limit + ". " + remedy);
        }
    }
}
