/** Kafka's frames on Netty's sockets, and who sends them. It knows nothing of what a request means. */
@NullMarked
package io.quorate.kafka.wire;

import org.jspecify.annotations.NullMarked;
