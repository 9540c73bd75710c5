package io.quorate.transport.tls;

import io.quorate.transport.ConfigurationException;
import java.nio.file.Path;

/** A certificate, its key and the authorities to trust. */
public final class Tls {
    private Tls() {}

    /**
     * Reads {@code tls.crt}, {@code tls.key} and {@code ca.crt}.
     *
     * @throws ConfigurationException with the file and what is wrong with it
     */
    public static Tls fromDirectory(Path directory) {
        throw new ConfigurationException("Cannot use %s: this build has no TLS.".formatted(directory));
    }
}
