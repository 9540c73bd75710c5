package io.quorate.server.core;

import io.quorate.controller.ControllerSettings;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.calls.CallLimits;
import io.quorate.server.core.calls.CallSettings;
import io.quorate.server.core.state.Retention;

/**
 * Everything that shapes a node's behaviour.
 *
 * @param version of this software
 * @param formatLevel the highest that it reads
 * @param verifyIntervalMs how often the leader logs a marker, if the log has moved
 */
public record NodeSettings(
        Charter charter,
        String version,
        int formatLevel,
        Timing timing,
        Limits raftLimits,
        CallLimits callLimits,
        Retention retention,
        long verifyIntervalMs,
        ControllerSettings controller) {
    public NodeSettings with(Charter other) {
        return new NodeSettings(
                other, version, formatLevel, timing, raftLimits, callLimits, retention, verifyIntervalMs, controller);
    }

    CallSettings calls(String kafkaListenerName) {
        return new CallSettings(timing, callLimits, verifyIntervalMs, controller, kafkaListenerName);
    }
}
