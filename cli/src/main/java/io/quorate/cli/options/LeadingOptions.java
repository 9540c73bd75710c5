package io.quorate.cli.options;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import picocli.CommandLine;

/**
 * Lets options stand before a subcommand, by moving them behind it. Options inherited from the top would also do that,
 * but every command would then accept and list all of them, whether it heeds them or not.
 */
public final class LeadingOptions {
    private static final Set<String> TAKE_A_VALUE = Set.of("--quorum", "--tls-dir", "--timeout", "--at-least");

    private LeadingOptions() {}

    public static List<String> moveBehindSubcommands(List<String> arguments, CommandLine top) {
        List<String> reordered = new ArrayList<>();
        List<String> options = new ArrayList<>();
        Deque<String> rest = new ArrayDeque<>(arguments);
        CommandLine command = top;
        while (command != null && !command.getSubcommands().isEmpty() && !rest.isEmpty()) {
            String word = rest.remove();
            if (word.startsWith("-")) {
                options.add(word);
                if (TAKE_A_VALUE.contains(word) && !rest.isEmpty()) {
                    options.add(rest.remove());
                }
            } else {
                reordered.add(word);
                command = command.getSubcommands().get(word);
            }
        }
        reordered.addAll(options);
        reordered.addAll(rest);
        return reordered;
    }
}
