package io.quorate.broker;

import static com.google.common.base.Preconditions.checkArgument;

import io.grpc.BindableService;
import io.grpc.ServerServiceDefinition;
import io.quorate.broker.core.BrokerProfile;
import io.quorate.broker.host.DatalessHost;
import io.quorate.broker.host.Host;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to run a broker. */
public final class BrokerSettings {
    private final BrokerProfile profile;
    private final Address listen;
    private final @Nullable Path dataDir;
    private final boolean insecure;
    private final @Nullable Tls tls;
    private final Host host;
    private final Duration callbackLimit;
    private final List<ServerServiceDefinition> services;

    private BrokerSettings(BrokerProfile profile, Builder builder) {
        this.profile = profile;
        this.listen = builder.listen;
        this.dataDir = builder.dataDir;
        this.insecure = builder.insecure;
        this.tls = builder.tls;
        this.host = builder.host;
        this.callbackLimit = builder.callbackLimit;
        this.services = List.copyOf(builder.services);
    }

    /** Starts the settings of a broker that serves metadata on {@code listen}. Any one live controller is enough. */
    public static Builder builder(int id, Address listen, List<Address> quorum) {
        return new Builder(id, listen, quorum);
    }

    BrokerProfile profile() {
        return profile;
    }

    Address listen() {
        return listen;
    }

    @Nullable
    Path dataDir() {
        return dataDir;
    }

    @Nullable
    Tls tls() {
        return tls;
    }

    boolean insecure() {
        return insecure;
    }

    Host host() {
        return host;
    }

    Duration callbackLimit() {
        return callbackLimit;
    }

    List<ServerServiceDefinition> services() {
        return services;
    }

    public static final class Builder {
        private final int id;
        private final Address listen;
        private final List<Address> quorum;
        private Address advertised;
        private String rack = "";
        private @Nullable Path dataDir;
        private boolean insecure;
        private @Nullable Tls tls;
        private Host host = new DatalessHost();
        private Duration callbackLimit = Duration.ofSeconds(10);
        private final List<ServerServiceDefinition> services = new ArrayList<>();

        private Builder(int id, Address listen, List<Address> quorum) {
            this.id = id;
            this.listen = listen;
            this.advertised = listen;
            this.quorum = List.copyOf(quorum);
        }

        /** The program that keeps the partitions' data. Without one the broker keeps none. */
        public Builder host(Host host) {
            this.host = host;
            return this;
        }

        /**
         * Serves this on the broker's own port, which is where routes lead. Its calls run on a pool, and may block. Under
         * TLS any trusted certificate gets through, so the service checks {@link QuorateBroker#caller} itself.
         */
        public Builder service(BindableService service) {
            services.add(service.bindService());
            return this;
        }

        /** How long one of the host's callbacks may take before the broker has itself fenced. The default is 10 seconds. */
        public Builder callbackLimit(Duration callbackLimit) {
            this.callbackLimit = callbackLimit;
            return this;
        }

        /** Where clients reach the broker, if not where it listens. */
        public Builder advertise(Address advertised) {
            this.advertised = advertised;
            return this;
        }

        /** A partition's replicas are spread over racks. */
        public Builder rack(String rack) {
            this.rack = rack;
            return this;
        }

        /** Where the broker remembers its cluster, and whether it last stopped cleanly. */
        public Builder dataDir(Path dataDir) {
            this.dataDir = dataDir;
            return this;
        }

        /** Mutual TLS with the quorum and callers, or null for none. */
        public Builder tls(@Nullable Tls tls) {
            this.tls = tls;
            return this;
        }

        /** Allows listening beyond loopback without TLS, where anyone who can connect can read all metadata. */
        public Builder insecure(boolean insecure) {
            this.insecure = insecure;
            return this;
        }

        /**
         * Checks the settings.
         *
         * @throws IllegalArgumentException with the cause and the remedy
         */
        public BrokerSettings build() {
            checkArgument(id >= 0, "Broker id %s is negative. Use 0 or more.", id);
            checkArgument(!quorum.isEmpty(), "Give the address of at least one controller.");
            checkArgument(
                    !advertised.isWildcard(),
                    "Clients cannot reach a broker at %s. Give its real address with --advertise.",
                    advertised);
            checkArgument(
                    callbackLimit.compareTo(Duration.ofMillis(1)) >= 0 && callbackLimit.toDays() <= 365,
                    "The callback limit must be between 1ms and a year.");
            return new BrokerSettings(new BrokerProfile(id, advertised, rack, quorum), this);
        }
    }
}
