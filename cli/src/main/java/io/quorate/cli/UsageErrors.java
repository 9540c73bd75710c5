package io.quorate.cli;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.Suggestions;
import io.quorate.metadata.keys.Secrets;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with the arguments in two lines, where picocli would print the whole help. */
final class UsageErrors {
    private UsageErrors() {}

    static int report(ParameterException mistake, PrintWriter err) {
        if (mistake.getCause() instanceof CommandFailure failure) {
            return Errors.report(failure, err);
        }
        CommandSpec command = mistake.getCommandLine().getCommandSpec();
        int status = Errors.report(CommandFailure.usage(describe(mistake, command)), err);
        err.println("See '" + command.qualifiedName() + " --help'.");
        return status;
    }

    private static String describe(ParameterException mistake, CommandSpec command) {
        Set<String> subcommands = command.subcommands().keySet();
        List<String> unmatched = mistake instanceof UnmatchedArgumentException unknown
                ? unknown.getUnmatched()
                : mistake.getCommandLine().getUnmatchedArguments();
        if (!unmatched.isEmpty()) {
            String word = unmatched.get(0);
            if (!word.startsWith("-")) {
                return subcommands.isEmpty()
                        ? "Unexpected argument '" + Secrets.masked(word) + "'."
                        : Suggestions.unknown("command", word, subcommands);
            } else if (subcommands.isEmpty()) {
                List<String> options = command.options().stream()
                        .filter(option -> !option.hidden())
                        .map(OptionSpec::longestName)
                        .toList();
                return Suggestions.unknown("option", word.replaceFirst("=.*", ""), options);
            }
        }
        if (!subcommands.isEmpty()) {
            return "Name a command: " + String.join(", ", subcommands) + ".";
        }
        String message = Secrets.masked(String.valueOf(mistake.getMessage()));
        return message.endsWith(".") ? message : message + ".";
    }
}
