/** The two streams that clients and brokers open: batched calls, and the committed log. */
@NullMarked
package io.quorate.server.core.streams;

import org.jspecify.annotations.NullMarked;
