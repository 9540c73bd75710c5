package io.quorate.transport.grpc;

/** Settings that both ends of a connection must agree on. */
final class Tuning {
    /** The shortest period that gRPC allows. It clears away connections whose other end vanished. */
    static final long KEEPALIVE_SECONDS = 10;

    /** Below {@link #KEEPALIVE_SECONDS}, or a server would hang up on its own clients for pinging too often. */
    static final long PERMITTED_KEEPALIVE_SECONDS = 5;

    /** Fixed, because a window that tunes itself sends a ping with nearly every small message. */
    static final int WINDOW_BYTES = 4 << 20;

    private Tuning() {}
}
