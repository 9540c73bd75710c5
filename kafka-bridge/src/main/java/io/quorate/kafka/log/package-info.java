/** The committed log and its images, in Kafka's records, for brokers to fetch. */
@NullMarked
package io.quorate.kafka.log;

import org.jspecify.annotations.NullMarked;
