package io.quorate.log;

import com.google.common.io.Closer;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.Closeable;
import java.io.IOException;

/** Closes what was opened so far, newest first, unless the opening got all the way to {@link #keep}. */
final class Resources implements Closeable {
    private Closer opened = Closer.create();

    @CanIgnoreReturnValue
    <T extends Closeable> T add(T resource) {
        return opened.register(resource);
    }

    /** Hands over the duty to close them. */
    @CanIgnoreReturnValue
    Closeable keep() {
        Closer kept = opened;
        opened = Closer.create();
        return kept;
    }

    @Override
    public void close() throws IOException {
        opened.close();
    }
}
