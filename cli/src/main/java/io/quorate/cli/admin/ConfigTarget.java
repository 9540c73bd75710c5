package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.Converters;
import io.quorate.cli.options.Suggestions;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.ConfigResource;
import java.util.List;
import java.util.function.Function;
import picocli.CommandLine.TypeConversionException;

/** What a {@code config} command's first words name, and the words that follow. */
record ConfigTarget(ConfigResource resource, String label, List<String> rest) {
    static final String SYNOPSIS = "(topic NAME | broker ID | cluster)";

    static ConfigTarget parse(List<String> words) {
        if (words.isEmpty()) {
            throw CommandFailure.usage("Say whose configs, or history: topic NAME, broker ID or cluster.");
        }
        String kind = words.get(0);
        return switch (kind) {
            case "cluster" -> new ConfigTarget(ConfigResources.CLUSTER, "the cluster", words.subList(1, words.size()));
            case "topic" -> named(words, "NAME", ConfigResources::topic);
            case "broker" -> named(words, "ID", id -> ConfigResources.broker(brokerId(id)));
            default ->
                throw CommandFailure.usage(
                        Suggestions.unknown("resource", kind, List.of("topic", "broker", "cluster")));
        };
    }

    private static ConfigTarget named(List<String> words, String label, Function<String, ConfigResource> resource) {
        if (words.size() < 2 || words.get(1).contains("=")) {
            throw CommandFailure.usage("Say which %s: write '%s %s'.".formatted(words.get(0), words.get(0), label));
        }
        return new ConfigTarget(
                resource.apply(words.get(1)), words.get(0) + " " + words.get(1), words.subList(2, words.size()));
    }

    private static int brokerId(String text) {
        try {
            return Converters.convert(int.class, text);
        } catch (TypeConversionException e) {
            throw CommandFailure.usage("Invalid broker id: " + e.getMessage());
        }
    }
}
