package io.quorate.server.core.calls;

import io.quorate.controller.ControllerSettings;
import io.quorate.raft.state.Timing;
import io.quorate.transport.Address;
import java.util.Map;

/** What request handling needs to know of the node's settings. */
public record CallSettings(
        Map<Integer, Address> addresses, Timing timing, CallLimits limits, ControllerSettings controller) {}
