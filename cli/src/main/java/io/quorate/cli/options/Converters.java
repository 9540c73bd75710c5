package io.quorate.cli.options;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.primitives.Longs;
import com.google.common.primitives.Primitives;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Change;
import io.quorate.transport.Address;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads each type of value in one way, whether it comes from a flag or from a config file. */
public final class Converters {
    private static final Map<Class<?>, Function<String, ?>> BY_TYPE = Map.ofEntries(
            Map.entry(String.class, text -> text),
            Map.entry(Name.class, Name::new),
            Map.entry(Boolean.class, Converters::flag),
            Map.entry(Integer.class, Converters::integer),
            Map.entry(Offset.class, text -> new Offset(wholeNumber(text))),
            Map.entry(Path.class, Converters::path),
            Map.entry(Duration.class, Quantities::duration),
            Map.entry(ByteSize.class, Quantities::size),
            Map.entry(Address.class, Address::parse),
            Map.entry(AddressList.class, text -> new AddressList(Address.parseList(text))),
            Map.entry(VoterList.class, VoterList::parse),
            Map.entry(ReplicaAssignment.class, ReplicaAssignment::parse),
            Map.entry(Acl.Operation.class, text -> EnumWords.parse("operation", text, Acl.Operation.values())),
            Map.entry(Change.Type.class, text -> EnumWords.parse("type", text, Change.Type.values())));

    private Converters() {}

    public static void registerWith(CommandLine command) {
        for (Class<?> type : BY_TYPE.keySet()) {
            register(command, type);
            register(command, Primitives.unwrap(type));
        }
    }

    private static <T> void register(CommandLine command, Class<T> type) {
        command.registerConverter(type, text -> convert(type, text));
    }

    /** Throws {@link TypeConversionException} with the cause and the remedy. */
    @CanIgnoreReturnValue
    public static <T> T convert(Class<T> type, String text) {
        Class<T> boxed = Primitives.wrap(type);
        try {
            return boxed.cast(verifyNotNull(BY_TYPE.get(boxed), "no converter to %s", type)
                    .apply(text));
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static boolean flag(String text) {
        checkArgument(text.matches("(?i)true|false"), "'%s' is neither true nor false.", text);
        return Boolean.parseBoolean(text);
    }

    private static long wholeNumber(String text) {
        checkArgument(text.matches("-?\\d+"), "'%s' is not a whole number.", text);
        Long number = Longs.tryParse(text);
        checkArgument(number != null, "'%s' is too large.", text);
        return number;
    }

    private static int integer(String text) {
        long number = wholeNumber(text);
        checkArgument(number == (int) number, "'%s' is too large.", text);
        return (int) number;
    }

    private static Path path(String text) {
        checkArgument(!text.isEmpty(), "The path is empty. Write '.' for the current directory.");
        checkArgument(!text.startsWith("~"), "Only a shell expands the '~' in '%s'. Write the full path.", text);
        return Path.of(text);
    }
}
