/** Who belongs: founding a cluster, returning to it with a blank disk, and turning strangers away. */
@NullMarked
package io.quorate.raft.membership;

import org.jspecify.annotations.NullMarked;
