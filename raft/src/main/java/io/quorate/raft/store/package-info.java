/** What Raft needs of a disk. Implemented on RocksDB by {@code metadata-log}, and in memory by the simulator. */
@NullMarked
package io.quorate.raft.store;

import org.jspecify.annotations.NullMarked;
