package io.quorate.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.FreshnessOptions;
import io.quorate.client.Route;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.cli.RouteResult;
import io.quorate.transport.Address;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "route", description = "Find the partition of a key, and the broker that leads it.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RouteCommand implements Runnable {
    @Parameters(index = "0", paramLabel = "TOPIC", description = "The topic.")
    private String topic;

    @Parameters(index = "1", paramLabel = "KEY", description = "Hashed as UTF-8, as Kafka's producer would.")
    private String key;

    @Option(names = "--broker", paramLabel = "HOST:PORT", description = "Ask this broker's cache, not the quorum.")
    private @Nullable Address broker;

    @Mixin
    private ClientOptions options;

    @Mixin
    private FreshnessOptions freshness;

    @Override
    public void run() {
        ClusterMetadata metadata = metadata();
        Route route = Route.of(metadata, topic, key.getBytes(UTF_8));
        RouteResult result = RouteResult.newBuilder()
                .setOffset(metadata.getOffset())
                .setPartition(route.partition())
                .setLeader(route.leader())
                .setAddress(route.address())
                .build();
        String conclusion =
                "Partition " + route.partition() + ", led by broker " + route.leader() + " (" + route.address() + "),";
        options.print(result, out -> Views.conclude(conclusion, result.getOffset(), out));
    }

    private ClusterMetadata metadata() {
        if (broker == null) {
            return options.call(client -> client.describeCluster(List.of(topic), freshness.freshness()));
        }
        return options.askBroker(broker, List.of(topic), freshness.atLeast());
    }
}
