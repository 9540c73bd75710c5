package io.quorate.transport;

import com.google.common.base.Throwables;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Puts a socket's failure into words for people. */
public final class SocketErrors {
    private static final Pattern SYSTEM_CALL = Pattern.compile("^\\w+\\(\\.\\.\\) failed[^:]*: ");

    private SocketErrors() {}

    /** The root cause's message, without the system call that Netty's epoll names before it. */
    public static @Nullable String describe(Throwable failure) {
        String message = Throwables.getRootCause(failure).getMessage();
        return message == null ? null : SYSTEM_CALL.matcher(message).replaceFirst("");
    }
}
