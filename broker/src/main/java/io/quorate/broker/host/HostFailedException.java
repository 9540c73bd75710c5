package io.quorate.broker.host;

/** One of the host's callbacks threw, and the broker stopped. The message names the callback. */
public final class HostFailedException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public HostFailedException(String callback, Throwable cause) {
        super("The host's %s failed, so the broker has stopped: %s".formatted(callback, cause), cause);
    }
}
