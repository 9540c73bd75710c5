package io.quorate.cli.options;

import com.google.common.base.Strings;
import io.quorate.cli.console.CommandFailure;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** Where a command finds its certificate. */
public final class TlsOption {
    public static final String VARIABLE = "QUORATE_TLS_DIR";

    @Option(
            names = "--tls-dir",
            paramLabel = "DIR",
            description = "Holds tls.crt, tls.key and ca.crt. Default: $QUORATE_TLS_DIR, or no TLS.")
    private @Nullable Path directory;

    public @Nullable Tls load() {
        Path chosen = directory == null ? fromEnvironment() : directory;
        return chosen == null ? null : Tls.fromDirectory(chosen);
    }

    /** An empty variable counts as unset, so that {@code QUORATE_TLS_DIR= quorate ...} turns TLS off for one command. */
    private static @Nullable Path fromEnvironment() {
        String value = System.getenv(VARIABLE);
        try {
            return Strings.isNullOrEmpty(value) ? null : Converters.convert(Path.class, value);
        } catch (TypeConversionException e) {
            throw CommandFailure.configuration(VARIABLE + ": " + e.getMessage());
        }
    }
}
