package io.quorate.server;

import io.quorate.log.UnusableDirectoryException;
import io.quorate.transport.ConfigurationException;
import java.util.function.Supplier;

/** Reports a data directory that cannot be used as a wrong setting, where the store takes it for a failure of its own. */
public final class DataDirs {
    private DataDirs() {}

    public static <T> T open(Supplier<T> opening) {
        try {
            return opening.get();
        } catch (UnusableDirectoryException e) {
            throw new ConfigurationException(String.valueOf(e.getMessage()), e);
        }
    }

    public static void create(Runnable creation) {
        open(() -> {
            creation.run();
            return true;
        });
    }
}
