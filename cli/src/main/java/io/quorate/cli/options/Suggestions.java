package io.quorate.cli.options;

import io.quorate.metadata.keys.Secrets;
import java.util.Collection;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.UnmatchedArgumentException;

/** Answers a misspelt word with the nearest right one. */
public final class Suggestions {
    private Suggestions() {}

    public static String unknown(String kind, String word, Collection<String> known) {
        // picocli ranks by likeness only among subcommands, so the known words pose as such.
        CommandSpec candidates = CommandSpec.create();
        known.forEach(candidate -> candidates.addSubcommand(undashed(candidate), CommandSpec.create()));
        String advice = new UnmatchedArgumentException(new CommandLine(candidates), List.of(undashed(word)))
                .getSuggestions().stream()
                        .flatMap(nearest -> known.stream()
                                .filter(candidate -> undashed(candidate).equals(nearest)))
                        .findFirst()
                        .map(nearest -> "Did you mean '" + nearest + "'?")
                        .orElse("Use one of: " + String.join(", ", known) + ".");
        return "Unknown " + kind + " '" + Secrets.masked(word) + "'. " + advice;
    }

    private static String undashed(String word) {
        return word.replaceFirst("^-+", "");
    }
}
