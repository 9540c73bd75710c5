package io.quorate.server.core;

import io.quorate.transport.Address;

/**
 * Where Kafka's brokers reach this node.
 *
 * @param name what they have as {@code controller.listener.names}
 */
public record KafkaListener(String name, Address address) {}
