/** Turns each of Kafka's requests into the node's, one for each item, and the outcomes into Kafka's response. */
@NullMarked
package io.quorate.kafka.calls;

import org.jspecify.annotations.NullMarked;
