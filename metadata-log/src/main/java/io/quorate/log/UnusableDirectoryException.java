package io.quorate.log;

import io.quorate.raft.store.StoreException;
import java.nio.file.Path;

/** The node was pointed at a directory that it must not or cannot use. Nothing is damaged, and no data was changed. */
public final class UnusableDirectoryException extends StoreException {
    private static final long serialVersionUID = 1L;

    UnusableDirectoryException(Path directory, String cause, String remedy) {
        super("The data directory %s %s. %s.".formatted(directory, cause, remedy));
    }
}
