package io.quorate.metadata.keys;

import static io.quorate.metadata.keys.ValueRule.BOOLEAN;
import static io.quorate.metadata.keys.ValueRule.between;
import static io.quorate.metadata.keys.ValueRule.intFrom;
import static io.quorate.metadata.keys.ValueRule.listOf;
import static io.quorate.metadata.keys.ValueRule.longFrom;
import static io.quorate.metadata.keys.ValueRule.oneOf;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Maps;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The topic configs of Kafka 4.4. */
public final class TopicKeys {
    /** Keys that begin so are the host program's own, on any resource. */
    public static final String FREE_PREFIX = "app.";

    public static final String MIN_IN_SYNC = "min.insync.replicas";
    public static final String THROTTLED_LEADERS = "leader.replication.throttled.replicas";
    public static final String THROTTLED_FOLLOWERS = "follower.replication.throttled.replicas";
    public static final String UNCLEAN_ELECTION = "unclean.leader.election.enable";

    /** One key. Its synonym, which may be its name, is what Kafka's brokers call their default for it. */
    public record Key(String name, String synonym, @Nullable String builtIn, ValueRule rule) {
        private Key or(String otherName) {
            return new Key(name, otherName, builtIn, rule);
        }
    }

    private static final String NEVER = Long.toString(Long.MAX_VALUE);
    private static final ValueRule CLEANUP_POLICIES =
            listOf("a list of compact and delete", oneOf("compact", "delete")::accepts);
    private static final ValueRule THROTTLED_REPLICAS = listOf(
                    "a list of PARTITION:BROKER items",
                    Pattern.compile("([0-9]++:[0-9]++)?").asMatchPredicate())
            .or("*");

    /** Ordered by name. */
    private static final ImmutableList<Key> KEYS = ImmutableList.of(
            key("cleanup.policy", "delete", CLEANUP_POLICIES).or("log.cleanup.policy"),
            key("compression.gzip.level", "-1", between(1, 9).or("-1")),
            key("compression.lz4.level", "9", between(1, 17)),
            key("compression.type", "producer", oneOf("producer", "uncompressed", "gzip", "snappy", "lz4", "zstd")),
            key("compression.zstd.level", "3", between(-131_072, 22)),
            key("delete.retention.ms", "86400000", longFrom(0)).or("log.cleaner.delete.retention.ms"),
            key("errors.deadletterqueue.group.enable", "false", BOOLEAN),
            key("file.delete.delay.ms", "60000", longFrom(0)).or("log.segment.delete.delay.ms"),
            key("flush.messages", NEVER, longFrom(1)).or("log.flush.interval.messages"),
            key("flush.ms", NEVER, longFrom(0)).or("log.flush.interval.ms"),
            key(THROTTLED_FOLLOWERS, "", THROTTLED_REPLICAS),
            key("index.interval.bytes", "4096", intFrom(0)).or("log.index.interval.bytes"),
            key("internal.segment.bytes", null, intFrom(Integer.MIN_VALUE)),
            key(THROTTLED_LEADERS, "", THROTTLED_REPLICAS),
            key("local.retention.bytes", "-2", longFrom(-2)).or("log.local.retention.bytes"),
            key("local.retention.ms", "-2", longFrom(-2)).or("log.local.retention.ms"),
            key("max.compaction.lag.ms", NEVER, longFrom(1)).or("log.cleaner.max.compaction.lag.ms"),
            key("max.decompressed.message.bytes", "2147483639", between(1, 2_147_483_639)),
            key("max.message.bytes", "1048588", intFrom(0)).or("message.max.bytes"),
            key("message.timestamp.after.max.ms", "3600000", longFrom(0)).or("log.message.timestamp.after.max.ms"),
            key("message.timestamp.before.max.ms", NEVER, longFrom(0)).or("log.message.timestamp.before.max.ms"),
            key("message.timestamp.type", "CreateTime", oneOf("CreateTime", "LogAppendTime"))
                    .or("log.message.timestamp.type"),
            key("min.cleanable.dirty.ratio", "0.5", ValueRule.FRACTION).or("log.cleaner.min.cleanable.ratio"),
            key("min.compaction.lag.ms", "0", longFrom(0)).or("log.cleaner.min.compaction.lag.ms"),
            key(MIN_IN_SYNC, "1", intFrom(1)),
            key("preallocate", "false", BOOLEAN).or("log.preallocate"),
            key("remote.copy.lag.bytes", "-1", longFrom(-1)).or("log.remote.copy.lag.bytes"),
            key("remote.copy.lag.ms", "0", longFrom(-1)).or("log.remote.copy.lag.ms"),
            key("remote.log.copy.disable", "false", BOOLEAN),
            key("remote.log.delete.on.disable", "false", BOOLEAN),
            key("remote.storage.enable", "false", BOOLEAN),
            key("retention.bytes", "-1", longFrom(Long.MIN_VALUE)).or("log.retention.bytes"),
            key("retention.ms", "604800000", longFrom(-1)).or("log.retention.ms"),
            key("segment.bytes", "1073741824", intFrom(1_048_576)).or("log.segment.bytes"),
            key("segment.index.bytes", "10485760", intFrom(4)).or("log.index.size.max.bytes"),
            key("segment.jitter.ms", "0", longFrom(0)).or("log.roll.jitter.ms"),
            key("segment.ms", "604800000", longFrom(1)).or("log.roll.ms"),
            key(UNCLEAN_ELECTION, "false", BOOLEAN));

    private static final ImmutableMap<String, Key> BY_NAME = Maps.uniqueIndex(KEYS, Key::name);
    private static final ImmutableMap<String, Key> BY_SYNONYM = Maps.uniqueIndex(KEYS, Key::synonym);

    private TopicKeys() {}

    /** In order. */
    public static ImmutableSet<String> names() {
        return BY_NAME.keySet();
    }

    public static @Nullable Key named(String name) {
        return BY_NAME.get(name);
    }

    /** The key that topics inherit from this one of a broker or the cluster. */
    public static @Nullable Key inheritedFrom(String brokerKey) {
        return BY_SYNONYM.getOrDefault(brokerKey, BY_NAME.get(brokerKey));
    }

    private static Key key(String name, @Nullable String builtIn, ValueRule rule) {
        return new Key(name, name, builtIn, rule);
    }
}
