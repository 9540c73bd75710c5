package io.quorate.examples.kv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.broker.host.PartitionId;
import io.quorate.client.Route;
import io.quorate.client.routing.Destination;
import io.quorate.client.routing.RoutingClient;
import io.quorate.examples.kv.proto.Command;
import io.quorate.examples.kv.proto.KvGrpc;
import io.quorate.examples.kv.proto.Value;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Puts and gets the keys of one topic, one call at a time. */
public final class KvClient implements AutoCloseable {
    private static final long ATTEMPT_TIMEOUT_MS = 5000;

    private final Channels channels;
    private final long clientId = new SecureRandom().nextLong();
    private final ExecutorService sender = Executors.newCachedThreadPool();
    private final RoutingClient router;
    private final String topic;
    private long sequence;

    public KvClient(List<Address> brokers, String topic, @Nullable Tls tls) {
        this.channels = new Channels(tls);
        this.router = RoutingClient.builder(brokers).tls(tls).build();
        this.topic = topic;
    }

    public static void main(String[] args) {
        if (args.length < 3 || args.length > 4) {
            System.err.println("Usage: KvClient BROKERS TOPIC KEY [VALUE]");
            System.exit(2);
        }
        try (var client = new KvClient(Address.parseList(args[0]), args[1], Channels.tlsFromEnvironment())) {
            if (args.length == 4) {
                client.put(args[2], args[3]);
            } else {
                System.out.println(client.get(args[2]).orElse("(none)"));
            }
        }
    }

    public synchronized void put(String key, String value) {
        execute(Command.newBuilder()
                .setKey(key)
                .setValue(value)
                .setClientId(clientId)
                .setSequence(++sequence)
                .build());
    }

    public Optional<String> get(String key) {
        return Optional.of(execute(Command.newBuilder().setKey(key).build()))
                .filter(Value::hasValue)
                .map(Value::getValue);
    }

    @CanIgnoreReturnValue
    private Value execute(Command command) {
        return router.call(
                        Destination.key(topic, command.getKey().getBytes(UTF_8)),
                        route -> CompletableFuture.supplyAsync(() -> send(route, command), sender))
                .join();
    }

    private Value send(Route route, Command command) {
        var partition = new PartitionId(route.topicId(), route.partition());
        return KvGrpc.newBlockingStub(channels.to(route.address()))
                .withDeadlineAfter(ATTEMPT_TIMEOUT_MS, TimeUnit.MILLISECONDS)
                .execute(command.toBuilder().setPartition(partition.toString()).build());
    }

    @Override
    public void close() {
        router.close();
        sender.shutdown();
        channels.close();
    }
}
