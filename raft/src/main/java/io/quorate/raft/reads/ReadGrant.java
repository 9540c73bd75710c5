package io.quorate.raft.reads;

/** Reads with tickets up to {@code ticket} may be served from any state that has applied {@code index}. */
public record ReadGrant(long ticket, long index) {}
