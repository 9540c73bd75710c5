/**
 * A quorum node's logic: it drives Raft, applies the log, and serves calls and streams. It is handed its time,
 * randomness, disk and links, and runs on one thread.
 */
@NullMarked
package io.quorate.server.core;

import org.jspecify.annotations.NullMarked;
