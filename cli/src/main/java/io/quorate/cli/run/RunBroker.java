package io.quorate.cli.run;

import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.cli.options.ConfigFile;
import io.quorate.cli.options.QuorumOption;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "broker",
        description = "Run a broker that holds no data, and serves metadata from its cache.",
        preprocessor = ConfigFile.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunBroker extends NodeCommand {
    @Option(names = "--id", paramLabel = "ID", required = true, description = "This broker's id.")
    private int id;

    @Option(names = "--listen", paramLabel = "HOST:PORT", required = true, description = "Where it serves clients.")
    private Address listen;

    @Mixin
    private QuorumOption quorum;

    @Option(
            names = "--advertise",
            paramLabel = "HOST:PORT",
            description = "Where clients reach it, if not at --listen.")
    private @Nullable Address advertise;

    @Option(names = "--rack", paramLabel = "NAME", description = "A partition's replicas are spread over racks.")
    private @Nullable String rack;

    @Option(names = "--data-dir", paramLabel = "DIR", description = "Keeps its identity across restarts.")
    private @Nullable Path dataDir;

    @Override
    Supplier<Started> prepare() {
        BrokerSettings.Builder builder =
                BrokerSettings.builder(id, listen, quorum.addresses()).tls(tls).insecure(insecure);
        Optional.ofNullable(advertise).ifPresent(builder::advertise);
        Optional.ofNullable(rack).ifPresent(builder::rack);
        Optional.ofNullable(dataDir).ifPresent(builder::dataDir);
        BrokerSettings settings = builder.build();
        return () -> started(QuorateBroker.start(settings));
    }
}
