package io.quorate.cli.options;

import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command finds its certificate. */
public final class TlsOption {
    @Option(
            names = "--tls-dir",
            paramLabel = "DIR",
            defaultValue = "${env:QUORATE_TLS_DIR}",
            description = "Holds tls.crt, tls.key and ca.crt. Default: $QUORATE_TLS_DIR, or no TLS.")
    private @Nullable Path directory;

    public @Nullable Tls load() {
        return directory == null ? null : Tls.fromDirectory(directory);
    }
}
