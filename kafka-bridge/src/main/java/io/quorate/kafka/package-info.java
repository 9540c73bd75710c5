/** Lets Apache Kafka's brokers and tools use a node as one of Kafka's controllers. It translates, and has no rules or lasting state of its own. It runs on a thread of its own, with workers that render the log. */
@NullMarked
package io.quorate.kafka;

import org.jspecify.annotations.NullMarked;
