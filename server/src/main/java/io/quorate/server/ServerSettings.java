package io.quorate.server;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.quorate.controller.ControllerSettings;
import io.quorate.metadata.FormatLevel;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.raft.state.Voters;
import io.quorate.server.core.KafkaListener;
import io.quorate.server.core.NodeSettings;
import io.quorate.server.core.calls.CallLimits;
import io.quorate.server.core.state.Retention;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How to run a controller. */
public final class ServerSettings {
    private static final Pattern CLUSTER_ID = Pattern.compile("[A-Za-z0-9._-]{0,128}");
    private static final Pattern LISTENER_NAME = Pattern.compile("[A-Z0-9_-]{1,128}");
    private static final Duration MIN_TIMEOUT = Duration.ofMillis(100);
    private static final Duration MAX_TIMEOUT = Duration.ofHours(1);
    private static final long MIN_RETENTION_BYTES = 64 << 10;

    /** How long a broker has to reopen a broken heartbeat stream before it is taken to have died. */
    private static final long RECONNECT_GRACE_MS = 500;

    private static final int BATCH_RECORDS = 10_000;

    private final int nodeId;
    private final Path dataDir;
    private final Address listen;
    private final boolean insecure;
    private final @Nullable Tls tls;
    private final NodeSettings node;
    private final @Nullable Address kafkaListen;
    private final @Nullable KafkaListener kafka;

    private ServerSettings(Builder builder, Charter charter, Address listen) {
        this.nodeId = builder.nodeId;
        this.dataDir = builder.dataDir;
        this.listen = listen;
        this.insecure = builder.insecure;
        this.tls = builder.tls;
        this.kafkaListen = builder.kafkaListen;
        this.kafka = kafkaListen == null
                ? null
                : new KafkaListener(
                        builder.kafkaListenerName,
                        kafkaListen.isWildcard()
                                ? new Address(Address.parse(charter.address()).host(), kafkaListen.port())
                                : kafkaListen);
        long sessionMs = builder.sessionTimeout.toMillis();
        this.node = new NodeSettings(
                charter,
                Objects.requireNonNullElse(ServerSettings.class.getPackage().getImplementationVersion(), "unreleased"),
                FormatLevel.HIGHEST,
                new Timing(builder.electionTimeout.toMillis()),
                Limits.DEFAULT,
                CallLimits.DEFAULT,
                new Retention(builder.logRetention.toMillis(), builder.logRetentionBytes),
                builder.verifyInterval.toMillis(),
                new ControllerSettings(sessionMs, Math.min(RECONNECT_GRACE_MS, sessionMs), BATCH_RECORDS));
    }

    /** Starts the settings of node {@code nodeId}, given every voter's address by id, its own included. */
    public static Builder builder(int nodeId, SortedMap<Integer, Address> voters, Path dataDir) {
        return new Builder(nodeId, voters, List.of(), dataDir);
    }

    /** Starts the settings of a node that is to be added to the quorum at those addresses. It needs one to {@link Builder#listen} on. */
    public static Builder joining(int nodeId, List<Address> quorum, Path dataDir) {
        checkArgument(!quorum.isEmpty(), "Give the address of at least one controller.");
        return new Builder(nodeId, new TreeMap<>(), quorum, dataDir);
    }

    public int nodeId() {
        return nodeId;
    }

    public Path dataDir() {
        return dataDir;
    }

    public Address listen() {
        return listen;
    }

    /** Where a bridge is to listen for Kafka's brokers, or null. */
    public @Nullable Address kafkaListen() {
        return kafkaListen;
    }

    @Nullable
    KafkaListener kafka() {
        return kafka;
    }

    public @Nullable Tls tls() {
        return tls;
    }

    public boolean insecure() {
        return insecure;
    }

    NodeSettings node() {
        return node;
    }

    public static final class Builder {
        private final int nodeId;
        private final SortedMap<Integer, Address> voters;
        private final List<Address> contacts;
        private final Path dataDir;
        private @Nullable Address listen;
        private @Nullable Address advertised;
        private @Nullable Address kafkaListen;
        private String kafkaListenerName = "CONTROLLER";
        private String clusterId = "";
        private Duration verifyInterval = Duration.ofMinutes(5);
        private Duration electionTimeout = Duration.ofMillis(400);
        private Duration sessionTimeout = Duration.ofSeconds(9);
        private Duration logRetention = Duration.ofDays(7);
        private long logRetentionBytes = 512L << 20;
        private boolean insecure;
        private @Nullable Tls tls;

        private Builder(int nodeId, SortedMap<Integer, Address> voters, List<Address> contacts, Path dataDir) {
            this.contacts = List.copyOf(contacts);
            this.nodeId = nodeId;
            this.voters = ImmutableSortedMap.copyOf(voters);
            this.dataDir = dataDir;
        }

        /** Where to listen, if not on the node's own address among the voters. */
        public Builder listen(Address listen) {
            this.listen = listen;
            return this;
        }

        /** Where the others reach a node that joins, if not where it listens. */
        public Builder advertise(Address advertised) {
            this.advertised = advertised;
            return this;
        }

        /** Where a bridge listens for Kafka's brokers. They are told a wildcard's port, with this node's own host. */
        public Builder kafkaListen(Address kafkaListen) {
            this.kafkaListen = kafkaListen;
            return this;
        }

        /** What Kafka's brokers have as {@code controller.listener.names}. */
        public Builder kafkaListenerName(String name) {
            // As Kafka reads it.
            this.kafkaListenerName = name.toUpperCase(Locale.ROOT);
            return this;
        }

        /** How often the controllers compare their images, if the log has moved. */
        public Builder verifyInterval(Duration verifyInterval) {
            this.verifyInterval = verifyInterval;
            return this;
        }

        /** The name to found the cluster under. Without one, the founders make one up. */
        public Builder clusterId(String clusterId) {
            this.clusterId = clusterId;
            return this;
        }

        /** How long followers wait for a silent leader. One that crashed is noticed sooner. */
        public Builder electionTimeout(Duration electionTimeout) {
            this.electionTimeout = electionTimeout;
            return this;
        }

        /** How long a broker may be silent before it is fenced. One that crashed is noticed sooner. */
        public Builder sessionTimeout(Duration sessionTimeout) {
            this.sessionTimeout = sessionTimeout;
            return this;
        }

        public Builder logRetention(Duration logRetention) {
            this.logRetention = logRetention;
            return this;
        }

        public Builder logRetentionBytes(long logRetentionBytes) {
            this.logRetentionBytes = logRetentionBytes;
            return this;
        }

        /** Mutual TLS with peers and callers, or null for none. */
        public Builder tls(@Nullable Tls tls) {
            this.tls = tls;
            return this;
        }

        /** Allows listening beyond loopback without TLS, where anyone who can connect can change anything. */
        public Builder insecure(boolean insecure) {
            this.insecure = insecure;
            return this;
        }

        /**
         * Checks the settings.
         *
         * @throws IllegalArgumentException with the cause and the remedy
         */
        public ServerSettings build() {
            checkArgument(nodeId >= 0, "Controller id %s is negative. Use 0 or more.", nodeId);
            Address own = contacts.isEmpty() ? ownAmongVoters() : ownToJoin();
            Charter charter = contacts.isEmpty()
                    ? Charter.toFound(nodeId, Maps.transformValues(voters, Address::toString), clusterId)
                    : Charter.toJoin(own.toString(), Lists.transform(contacts, Address::toString), clusterId);
            checkArgument(
                    CLUSTER_ID.matcher(clusterId).matches(),
                    "A cluster id has at most 128 letters, digits, '.', '_' and '-'.");
            checkArgument(
                    LISTENER_NAME.matcher(kafkaListenerName).matches(),
                    "A listener's name has 1 to 128 letters, digits, '_' and '-'.");
            checkTimeout("election timeout", electionTimeout);
            checkTimeout("session timeout", sessionTimeout);
            checkArgument(logRetention.compareTo(MIN_TIMEOUT) >= 0, "The log retention must be at least 100ms.");
            checkArgument(logRetentionBytes >= MIN_RETENTION_BYTES, "The log retention size must be at least 64KiB.");
            checkArgument(
                    verifyInterval.compareTo(MIN_TIMEOUT) >= 0 && verifyInterval.toDays() <= 365,
                    "The verify interval must be between 100ms and a year.");
            return new ServerSettings(this, charter, Objects.requireNonNullElse(listen, own));
        }

        private Address ownAmongVoters() {
            Voters.checkSize(voters.size());
            checkArgument(voters.firstKey() >= 0, "Controller id %s is negative. Use 0 or more.", voters.firstKey());
            Address own = voters.get(nodeId);
            checkArgument(
                    own != null,
                    "Controller %s is not among the voters, %s. Correct --id or --voters, or add it with --join.",
                    nodeId,
                    voters.keySet());
            checkArgument(
                    advertised == null || advertised.equals(own),
                    "--advertise is %s, but --voters has this controller at %s. Leave --advertise out.",
                    advertised,
                    own);
            var seen = new HashSet<Address>();
            for (Address address : voters.values()) {
                checkArgument(seen.add(address), "Two voters have the address %s. Give each its own.", address);
                checkArgument(
                        !address.isWildcard(),
                        "Others cannot reach a voter at %s. Give its real address in --voters, and the wildcard in --listen.",
                        address);
            }
            return own;
        }

        private Address ownToJoin() {
            checkArgument(
                    listen != null, "A controller that joins needs an address of its own. Add --listen HOST:PORT.");
            Address own = Objects.requireNonNullElse(advertised, listen);
            checkArgument(
                    !own.isWildcard(),
                    "Others cannot reach a controller at %s. Give its real address with --advertise.",
                    own);
            checkArgument(
                    !contacts.equals(List.of(own)),
                    "A controller cannot join itself. Give --join the address of a running one.");
            return own;
        }

        private static void checkTimeout(String name, Duration timeout) {
            checkArgument(
                    timeout.compareTo(MIN_TIMEOUT) >= 0 && timeout.compareTo(MAX_TIMEOUT) <= 0,
                    "The %s must be between 100ms and 1h.",
                    name);
        }
    }
}
