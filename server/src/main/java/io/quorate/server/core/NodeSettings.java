package io.quorate.server.core;

import com.google.common.collect.Maps;
import io.quorate.controller.ControllerSettings;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.calls.CallLimits;
import io.quorate.server.core.calls.CallSettings;
import io.quorate.server.core.state.Retention;
import io.quorate.transport.Address;
import java.util.SortedMap;

/**
 * Everything that shapes a node's behaviour.
 *
 * @param clusterId empty if the operator chose none
 * @param version of this software
 */
public record NodeSettings(
        SortedMap<Integer, Address> voters,
        String clusterId,
        String version,
        Timing timing,
        Limits raftLimits,
        CallLimits callLimits,
        Retention retention,
        ControllerSettings controller) {

    public Charter charter() {
        return new Charter(Maps.transformValues(voters, Address::toString), clusterId);
    }

    CallSettings calls() {
        return new CallSettings(voters, timing, callLimits, controller);
    }
}
