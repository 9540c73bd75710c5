package io.quorate.server.core.calls;

import io.quorate.controller.ControllerSettings;
import io.quorate.raft.state.Timing;

/**
 * What request handling needs to know of the node's settings.
 *
 * @param kafkaListenerName empty unless the node serves Kafka's brokers
 */
public record CallSettings(
        Timing timing,
        CallLimits limits,
        long verifyIntervalMs,
        ControllerSettings controller,
        String kafkaListenerName) {}
