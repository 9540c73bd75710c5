package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.Table;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.metadata.keys.Secrets;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.DescribeConfigs;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "config",
        description = "Read and change the configs of a topic, a broker or the cluster.",
        subcommands = {
            ConfigCommands.SetKeys.class,
            ConfigCommands.UnsetKeys.class,
            ConfigCommands.Append.class,
            ConfigCommands.Subtract.class,
            ConfigCommands.Get.class
        })
public final class ConfigCommands {
    @Command(
            name = "set",
            customSynopsis = "quorate config set [OPTIONS] " + ConfigTarget.SYNOPSIS + " KEY=VALUE...",
            description = "Set configs, all or none. Keys that begin with 'app.' are free for your own use.")
    static final class SetKeys extends ConfigWrite {
        SetKeys() {
            super(ConfigEdit.Operation.SET, "set", "Set");
        }
    }

    @Command(
            name = "unset",
            customSynopsis = "quorate config unset [OPTIONS] " + ConfigTarget.SYNOPSIS + " KEY...",
            description = "Remove configs, all or none.")
    static final class UnsetKeys extends ConfigWrite {
        UnsetKeys() {
            super(ConfigEdit.Operation.SET, "unset", "Unset");
        }

        @Override
        Stream<ConfigEdit> edits(List<String> words) {
            return words.stream()
                    .distinct()
                    .map(key -> ConfigEdit.newBuilder().setKey(key).build());
        }
    }

    @Command(
            name = "append",
            customSynopsis = "quorate config append [OPTIONS] " + ConfigTarget.SYNOPSIS + " KEY=ITEM[,...]...",
            description = "Add items to configs that are lists, unless they are there.")
    static final class Append extends ConfigWrite {
        Append() {
            super(ConfigEdit.Operation.APPEND, "append to", "Appended to");
        }
    }

    @Command(
            name = "subtract",
            customSynopsis = "quorate config subtract [OPTIONS] " + ConfigTarget.SYNOPSIS + " KEY=ITEM[,...]...",
            description = "Remove items from configs that are lists.")
    static final class Subtract extends ConfigWrite {
        Subtract() {
            super(ConfigEdit.Operation.SUBTRACT, "subtract from", "Subtracted from");
        }
    }

    @Command(
            name = "get",
            customSynopsis = "quorate config get [OPTIONS] " + ConfigTarget.SYNOPSIS,
            description = "Show the configs that are set on the resource itself.")
    static final class Get extends ReadCommand<Configs> {
        @Parameters(hidden = true)
        private List<String> words = new ArrayList<>();

        @Option(names = "--effective", description = "Also show inherited and default values, with their sources.")
        private boolean effective;

        @Override
        Configs read(BlockingClient client, Freshness freshness) {
            ConfigTarget target = ConfigTarget.parse(words);
            if (!target.rest().isEmpty()) {
                throw CommandFailure.usage("Unexpected argument '"
                        + Secrets.masked(target.rest().get(0)) + "'. Leave it out: all configs are shown.");
            }
            return client.describeConfigs(
                    DescribeConfigs.newBuilder()
                            .setResource(target.resource())
                            .setEffective(effective)
                            .build(),
                    freshness);
        }

        @Override
        void show(Configs configs, PrintWriter out) {
            var table = new Table("KEY", "VALUE", "SOURCE").omitIfEmpty("SOURCE");
            if (effective) {
                configs.getEffectiveList()
                        .forEach(config -> table.add(config.getKey(), config.getValue(), config.getSource()));
            } else {
                new TreeMap<>(configs.getConfigsMap()).forEach((key, value) -> table.add(key, value, ""));
            }
            table.print(out);
            int count = effective ? configs.getEffectiveCount() : configs.getConfigsCount();
            Views.conclude(Words.count(count, "config"), configs.getOffset(), out);
        }
    }
}
