/** Who belongs: founding a cluster, finding it again with a blank disk, and turning strangers away. */
@NullMarked
package io.quorate.raft.membership;

import org.jspecify.annotations.NullMarked;
