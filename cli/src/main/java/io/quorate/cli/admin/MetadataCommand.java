package io.quorate.cli.admin;

import io.quorate.cli.options.AtLeastOption;
import io.quorate.cli.options.ClientOptions;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.transport.Address;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "metadata", description = "Show what one broker's cache holds.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class MetadataCommand implements Runnable {
    @Parameters(paramLabel = "TOPIC", description = "Default: every topic.")
    private List<String> topics = new ArrayList<>();

    @Option(names = "--broker", paramLabel = "HOST:PORT", required = true, description = "The broker to ask.")
    private Address broker;

    @Mixin
    private AtLeastOption atLeast;

    @Mixin
    private ClientOptions options;

    @Override
    public void run() {
        ClusterMetadata cache = options.askBroker(broker, topics, atLeast.offset());
        options.print(cache, out -> {
            Views.brokers(cache.getBrokersList(), out);
            out.println();
            cache.getTopicsList().forEach(topic -> Views.topic(topic, out));
            Views.conclude("The cache was current " + cache.getAgeMs() + " ms ago,", cache.getOffset(), out);
        });
    }
}
