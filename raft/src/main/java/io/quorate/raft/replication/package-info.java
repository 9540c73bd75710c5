/** Copies the leader's log to its followers and decides what is committed (thesis §3.5, §3.6, §10.2). */
@NullMarked
package io.quorate.raft.replication;

import org.jspecify.annotations.NullMarked;
