/**
 * Consensus over opaque bytes, after Ongaro's thesis, <i>Consensus: Bridging Theory and Practice</i>.
 * {@link io.quorate.raft.Raft} is the whole API: inputs go in, and {@link io.quorate.raft.Effects} come out. Nothing
 * here or below touches a clock, thread or socket, and the only use of the disk is to read what is already durable.
 */
@NullMarked
package io.quorate.raft;

import org.jspecify.annotations.NullMarked;
