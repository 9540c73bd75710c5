package io.quorate.transport.grpc;

/**
 * How much of what was sent on a call may still be queued. gRPC calls itself unready at 32 KiB, which is too soon, and the
 * versions that a host program may pin have no setting for that.
 */
final class Backlog {
    private static final int MESSAGE_HEADER_BYTES = 5;

    private final long limitBytes;
    private boolean opened;
    private long bytes;

    Backlog(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** gRPC calls the call ready, so next to nothing is queued. */
    void cleared() {
        opened = true;
        bytes = 0;
    }

    void sent(int messageBytes) {
        bytes += MESSAGE_HEADER_BYTES + messageBytes;
    }

    void drained(int wireBytes) {
        bytes = Math.max(0, bytes - wireBytes);
    }

    boolean hasRoom() {
        return opened && bytes < limitBytes;
    }
}
