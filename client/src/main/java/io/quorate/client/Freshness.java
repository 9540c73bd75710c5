package io.quorate.client;

import io.quorate.proto.api.Read;

/** How up to date a read must be. */
public final class Freshness {
    /** Sees every write that finished before the read began. Needs a majority of the quorum. */
    public static final Freshness LINEARIZABLE = new Freshness(Read.getDefaultInstance());

    /** Whatever the controller has, at once, even with no quorum. It is committed state, but may be old. */
    public static final Freshness STALE =
            new Freshness(Read.newBuilder().setStale(true).build());

    private final Read read;

    private Freshness(Read read) {
        this.read = read;
    }

    /** Sees everything through that offset, such as one that a write returned. */
    public static Freshness atLeast(long offset) {
        return new Freshness(Read.newBuilder().setAtLeast(offset).build());
    }

    Read.Builder newRead() {
        return read.toBuilder();
    }
}
