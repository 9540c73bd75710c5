/** What every part of Raft shares: the log, the term and vote, the voters, and the way out to disk and network. */
@NullMarked
package io.quorate.raft.state;

import org.jspecify.annotations.NullMarked;
