/**
 * Chooses a leader: pre-vote, vote and leadership transfer (thesis §3.4, §3.10, §9.6). Owns who is taken to lead and
 * the election deadline. Reads the voters and the log's last position, and never appends.
 */
@NullMarked
package io.quorate.raft.election;

import org.jspecify.annotations.NullMarked;
