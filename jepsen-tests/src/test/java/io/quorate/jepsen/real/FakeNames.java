package io.quorate.jepsen.real;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import io.grpc.EquivalentAddressGroup;
import io.grpc.NameResolver;
import io.grpc.NameResolverProvider;
import io.grpc.NameResolverRegistry;
import io.grpc.Status;
import io.grpc.StatusOr;
import io.quorate.transport.Address;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Until it is closed, answers gRPC's lookups of names under ".test" from a table, port and all. */
final class FakeNames extends NameResolverProvider implements AutoCloseable {
    private final NameResolverRegistry registry = NameResolverRegistry.getDefaultRegistry();
    private final NameResolverProvider real = registry.getProviderForScheme(getDefaultScheme());
    private final Map<String, Address> table = new ConcurrentHashMap<>();
    private final Multiset<String> failures = ConcurrentHashMultiset.create();

    FakeNames() {
        registry.register(this);
    }

    void point(String name, Address address) {
        table.put(name, address);
    }

    int failedLookups(String name) {
        return failures.count(name);
    }

    @Override
    public NameResolver newNameResolver(URI target, NameResolver.Args args) {
        String authority = target.getPath().substring(1);
        if (!authority.contains(".test:")) {
            return real.newNameResolver(target, args);
        }
        return new NameResolver() {
            private Listener2 listener;

            @Override
            public String getServiceAuthority() {
                return authority;
            }

            @Override
            public void start(Listener2 listener) {
                this.listener = listener;
                refresh();
            }

            @Override
            public void refresh() {
                listener.onResult(ResolutionResult.newBuilder()
                        .setAddressesOrError(lookUp(Address.parse(authority).host()))
                        .build());
            }

            @Override
            public void shutdown() {}
        };
    }

    private StatusOr<List<EquivalentAddressGroup>> lookUp(String name) {
        Address found = table.get(name);
        if (found == null) {
            failures.add(name);
            return StatusOr.fromStatus(Status.UNAVAILABLE.withDescription("Unable to resolve host " + name));
        }
        return StatusOr.fromValue(
                List.of(new EquivalentAddressGroup(new InetSocketAddress(found.host(), found.port()))));
    }

    @Override
    public String getDefaultScheme() {
        return "dns";
    }

    @Override
    protected boolean isAvailable() {
        return true;
    }

    @Override
    protected int priority() {
        return 10;
    }

    @Override
    public void close() {
        registry.deregister(this);
    }
}
