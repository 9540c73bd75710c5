package io.quorate.transport.tls;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;

/** Writes files that only their owner can read, from their first byte on. */
final class PrivateFiles {
    private PrivateFiles() {}

    static void createDirectories(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            Files.createDirectories(
                    directory, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
    }

    /** Replaces nothing until all are on disk, so that a full disk leaves the old ones as they were. */
    static void write(Path directory, Map<String, String> textByName) throws IOException {
        createDirectories(directory);
        var staged = new HashMap<String, Path>();
        try {
            for (var file : textByName.entrySet()) {
                Path temporary = Files.createTempFile(directory, "." + file.getKey(), null);
                staged.put(file.getKey(), temporary);
                Files.writeString(temporary, file.getValue(), US_ASCII, WRITE, SYNC);
            }
            for (var file : staged.entrySet()) {
                Files.move(file.getValue(), directory.resolve(file.getKey()), ATOMIC_MOVE);
            }
        } finally {
            for (Path temporary : staged.values()) {
                Files.deleteIfExists(temporary);
            }
        }
    }
}
