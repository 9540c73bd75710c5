package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Table;
import io.quorate.cli.console.Text;
import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.KeyValues;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.WriteResult;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "config",
        description = "Read and change the configs of a topic, a broker or the cluster.",
        subcommands = {ConfigCommands.SetKeys.class, ConfigCommands.UnsetKeys.class, ConfigCommands.Get.class})
public final class ConfigCommands {
    @Command(
            name = "set",
            customSynopsis = "quorate config set [OPTIONS] " + ConfigTarget.SYNOPSIS + " KEY=VALUE...",
            description = "Set configs, all or none. Keys that begin with 'app.' are free for your own use.")
    static final class SetKeys extends Alter {
        @Override
        Stream<ConfigEdit> edits(List<String> words) {
            return KeyValues.parse(words).entrySet().stream()
                    .map(config -> ConfigEdit.newBuilder()
                            .setKey(config.getKey())
                            .setValue(config.getValue())
                            .build());
        }
    }

    @Command(
            name = "unset",
            customSynopsis = "quorate config unset [OPTIONS] " + ConfigTarget.SYNOPSIS + " KEY...",
            description = "Remove configs, all or none.")
    static final class UnsetKeys extends Alter {
        @Override
        Stream<ConfigEdit> edits(List<String> words) {
            return words.stream()
                    .distinct()
                    .map(key -> ConfigEdit.newBuilder().setKey(key).build());
        }
    }

    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    abstract static class Alter implements Runnable {
        @Parameters(hidden = true)
        private List<String> words = new ArrayList<>();

        @Mixin
        private ClientOptions options;

        abstract Stream<ConfigEdit> edits(List<String> words);

        @Override
        public final void run() {
            ConfigTarget target = ConfigTarget.parse(words);
            if (target.rest().isEmpty()) {
                throw CommandFailure.usage("Name at least one config of " + target.label() + ".");
            }
            AlterConfigs request = AlterConfigs.newBuilder()
                    .setResource(target.resource())
                    .addAllEdits(edits(target.rest()).toList())
                    .build();
            WriteResult result = options.call(client -> client.alterConfigs(request));
            String verb = request.getEdits(0).hasValue() ? "Set " : "Unset ";
            String conclusion = verb + Text.count(request.getEditsCount(), "config") + " of " + target.label();
            options.print(result, out -> Views.conclude(conclusion, result.getOffset(), out));
        }
    }

    @Command(
            name = "get",
            customSynopsis = "quorate config get [OPTIONS] " + ConfigTarget.SYNOPSIS,
            description = "Show the configs that are set on the resource itself.")
    static final class Get extends ReadCommand<Configs> {
        @Parameters(hidden = true)
        private List<String> words = new ArrayList<>();

        @Override
        Configs read(BlockingClient client, Freshness freshness) {
            ConfigTarget target = ConfigTarget.parse(words);
            if (!target.rest().isEmpty()) {
                throw CommandFailure.usage(
                        "Unexpected argument '" + target.rest().get(0) + "'. Leave it out: all configs are shown.");
            }
            return client.describeConfigs(target.resource(), freshness);
        }

        @Override
        void show(Configs configs, PrintWriter out) {
            var table = new Table("KEY", "VALUE");
            new TreeMap<>(configs.getConfigsMap()).forEach(table::add);
            table.print(out);
            Views.conclude(Text.count(configs.getConfigsCount(), "config"), configs.getOffset(), out);
        }
    }
}
