/** The bridge's view of its node, and Kafka's names for the node's refusals. */
@NullMarked
package io.quorate.kafka.node;

import org.jspecify.annotations.NullMarked;
