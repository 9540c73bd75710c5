/**
 * What a core is handed in place of threads, clocks and sockets: a {@link io.quorate.transport.Scheduler} and
 * {@link io.quorate.transport.Link}s. The {@code grpc} package implements them for real, and the simulator in memory.
 * A core and all its callbacks run on its scheduler's one thread, so no core is synchronized.
 */
@NullMarked
package io.quorate.transport;

import org.jspecify.annotations.NullMarked;
