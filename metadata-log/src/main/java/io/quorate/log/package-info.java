/**
 * Raft's storage, in a data directory of this layout (format 1):
 *
 * <pre>
 * quorate.identity   text: format, node id, directory id, checksum. Written once
 * quorate.lock       empty; locked while a node runs
 * write.mark         how many writes are known to have been synced
 * rocksdb/           column family "log": runs of entries; "default": the head and the outline
 * snapshots/         INDEX.snapshot: a snapshot's chunks, one after another
 * native/            RocksDB's library, only while it is being loaded
 * </pre>
 *
 * {@link io.quorate.log.RocksStore} is the way in. Nothing here looks inside an entry or a snapshot.
 */
@NullMarked
package io.quorate.log;

import org.jspecify.annotations.NullMarked;
