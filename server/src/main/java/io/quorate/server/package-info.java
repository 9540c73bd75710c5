/** One quorum node as a running server: {@code core} on a real thread, RocksDB and gRPC. */
@NullMarked
package io.quorate.server;

import org.jspecify.annotations.NullMarked;
