/** Brings a follower that is behind the log's start up to date, one checksummed chunk at a time (thesis §5.1). */
@NullMarked
package io.quorate.raft.snapshot;

import org.jspecify.annotations.NullMarked;
