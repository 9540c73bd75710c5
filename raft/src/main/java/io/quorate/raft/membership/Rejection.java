package io.quorate.raft.membership;

/**
 * Why a peer's message was turned away, for the peer's operator.
 *
 * @param byMember this node belongs to a founded cluster, so it is the sender that must change
 */
public record Rejection(String reason, boolean byMember) {}
