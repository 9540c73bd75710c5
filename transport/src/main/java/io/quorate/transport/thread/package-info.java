/** Threads for work that blocks, or that must run however busy the rest of the program is. */
@NullMarked
package io.quorate.transport.thread;

import org.jspecify.annotations.NullMarked;
