/** Linearizable reads on any node, by read index (thesis §6.4). No lease, so no clock bears on their safety. */
@NullMarked
package io.quorate.raft.reads;

import org.jspecify.annotations.NullMarked;
