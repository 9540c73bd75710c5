package io.quorate.cli.options;

import com.google.common.collect.Lists;
import io.quorate.cli.console.CommandFailure;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Stack;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** Before a command's arguments are parsed, adds those from its {@code --config} file that no flag gives. */
public final class ConfigFile implements CommandLine.IParameterPreprocessor {
    public static final String OPTION = "--config";

    @Override
    public boolean preprocess(Stack<String> stack, CommandSpec command, ArgSpec unused, Map<String, Object> info) {
        List<String> flags = List.copyOf(Lists.reverse(stack));
        try {
            named(flags).ifPresent(file -> stack.addAll(arguments(file, command, flags)));
        } catch (TypeConversionException e) {
            throw new ParameterException(
                    command.commandLine(), "Invalid value for option '--config': " + e.getMessage());
        } catch (CommandFailure e) {
            throw new ParameterException(command.commandLine(), e.getMessage(), e);
        }
        return false;
    }

    private static Optional<Path> named(List<String> flags) {
        return IntStream.range(0, flags.size())
                .mapToObj(i -> flags.get(i).equals(OPTION) && i + 1 < flags.size()
                        ? OPTION + "=" + flags.get(i + 1)
                        : flags.get(i))
                .filter(flag -> flag.startsWith(OPTION + "="))
                .findFirst()
                .map(flag -> Converters.convert(Path.class, flag.substring(OPTION.length() + 1)));
    }

    private static List<String> arguments(Path file, CommandSpec command, List<String> flags) {
        Map<String, OptionSpec> options = new LinkedHashMap<>();
        command.options().stream()
                .filter(option -> !option.hidden()
                        && !option.usageHelp()
                        && !option.longestName().equals(OPTION))
                .forEach(option -> options.put(option.longestName().substring("--".length()), option));
        List<String> arguments = new ArrayList<>();
        PropertiesFile.read(file).forEach((key, value) -> {
            OptionSpec option = options.get(key);
            if (option == null) {
                throw PropertiesFile.mistake(file, Suggestions.unknown("key", key, options.keySet()));
            }
            String name = option.longestName();
            if (flags.stream().noneMatch(flag -> flag.equals(name) || flag.startsWith(name + "="))) {
                check(file, key, value, option.type());
                arguments.add(name + "=" + value);
            }
        });
        return arguments;
    }

    /** The parser would find the same mistakes, but could not say that they come from the file. */
    private static void check(Path file, String key, String value, Class<?> type) {
        if (value.isEmpty()) {
            throw PropertiesFile.mistake(file, "'" + key + "' has no value. Give it one, or remove the line.");
        }
        try {
            Converters.convert(type, value);
        } catch (TypeConversionException e) {
            throw PropertiesFile.mistake(file, "Invalid value for '" + key + "': " + e.getMessage());
        }
    }
}
