package io.quorate.cli.run;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.AddressList;
import io.quorate.cli.options.ByteSize;
import io.quorate.cli.options.ConfigFile;
import io.quorate.cli.options.VoterList;
import io.quorate.kafka.KafkaBridge;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "controller", description = "Run a controller.", preprocessor = ConfigFile.class)
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunController extends NodeCommand {
    @Option(names = "--id", paramLabel = "ID", required = true, description = "This controller's id among the voters.")
    private int id;

    @Option(
            names = "--voters",
            paramLabel = "ID@HOST:PORT[,...]",
            description = "All 1, 3, 5 or 7 controllers. The same on each of them.")
    private @Nullable VoterList voters;

    @Option(
            names = "--join",
            paramLabel = "HOST:PORT[,...]",
            description = "In place of --voters: a running quorum, to which 'quorum change' will add this one.")
    private @Nullable AddressList join;

    @Option(names = "--data-dir", paramLabel = "DIR", required = true, description = "Holds the log. Made if missing.")
    private Path dataDir;

    @Option(names = "--listen", paramLabel = "HOST:PORT", description = "Default: its own address among the voters.")
    private @Nullable Address listen;

    @Option(
            names = "--advertise",
            paramLabel = "HOST:PORT",
            description = "With --join: where others reach it, if not at --listen.")
    private @Nullable Address advertise;

    @Option(names = "--cluster-id", paramLabel = "NAME", description = "The cluster's name. Default: a random one.")
    private @Nullable String clusterId;

    @Option(
            names = "--kafka-listen",
            paramLabel = "HOST:PORT",
            description = "Serve Apache Kafka's brokers and tools here.")
    private @Nullable Address kafkaListen;

    @Option(
            names = "--kafka-listener-name",
            paramLabel = "NAME",
            description = "The brokers' controller.listener.names. Default: CONTROLLER.")
    private @Nullable String kafkaListenerName;

    @Option(
            names = "--election-timeout",
            paramLabel = "DURATION",
            description = "How long followers wait for a silent leader. Default: 400ms.")
    private @Nullable Duration electionTimeout;

    @Option(
            names = "--session-timeout",
            paramLabel = "DURATION",
            description = "How long a broker may be silent before it is fenced. Default: 9s.")
    private @Nullable Duration sessionTimeout;

    @Option(names = "--log-retention", paramLabel = "DURATION", description = "How long the log is kept. Default: 7d.")
    private @Nullable Duration logRetention;

    @Option(names = "--log-retention-size", paramLabel = "SIZE", description = "How much log is kept. Default: 512MiB.")
    private @Nullable ByteSize logRetentionSize;

    @Option(
            names = "--verify-interval",
            paramLabel = "DURATION",
            description = "How often the controllers compare their states. Default: 5m.")
    private @Nullable Duration verifyInterval;

    @Override
    Supplier<Started> prepare() {
        ServerSettings.Builder builder = builder().tls(tls).insecure(insecure);
        Optional.ofNullable(listen).ifPresent(builder::listen);
        Optional.ofNullable(advertise).ifPresent(builder::advertise);
        Optional.ofNullable(kafkaListen).ifPresent(builder::kafkaListen);
        Optional.ofNullable(kafkaListenerName).ifPresent(builder::kafkaListenerName);
        Optional.ofNullable(verifyInterval).ifPresent(builder::verifyInterval);
        Optional.ofNullable(clusterId).ifPresent(builder::clusterId);
        Optional.ofNullable(electionTimeout).ifPresent(builder::electionTimeout);
        Optional.ofNullable(sessionTimeout).ifPresent(builder::sessionTimeout);
        Optional.ofNullable(logRetention).ifPresent(builder::logRetention);
        Optional.ofNullable(logRetentionSize).map(ByteSize::bytes).ifPresent(builder::logRetentionBytes);
        ServerSettings settings = builder.build();
        return () -> start(settings);
    }

    private Started start(ServerSettings settings) {
        QuorateServer server = QuorateServer.start(settings);
        Started node = started(server);
        if (kafkaListen == null) {
            return node;
        }
        try {
            // It closes last, so that brokers hear of the next leader.
            return node.closingAlso(KafkaBridge.start(server, settings)::close);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private ServerSettings.Builder builder() {
        if (voters != null && join == null) {
            return ServerSettings.builder(id, voters.byId(), dataDir);
        }
        if (voters == null && join != null) {
            return ServerSettings.joining(id, join.addresses(), dataDir);
        }
        throw CommandFailure.usage(
                "Give either --voters, or --join for a controller that is to be added to a running quorum.");
    }
}
