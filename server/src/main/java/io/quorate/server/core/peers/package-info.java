/** Keeps a link to every other controller, and carries Raft's messages over it. */
@NullMarked
package io.quorate.server.core.peers;

import org.jspecify.annotations.NullMarked;
