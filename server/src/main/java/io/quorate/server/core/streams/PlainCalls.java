package io.quorate.server.core.streams;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The plain calls that are under way at one node. Each holds its request in memory until it ends. */
final class PlainCalls {
    private static final int MAX_CALLS = 65_536;
    private static final int MAX_BYTES = 32 << 20;

    private final Map<PlainCall<?, ?>, Integer> requestBytes = new LinkedHashMap<>();
    private long bytes;

    boolean admit(PlainCall<?, ?> call, int size) {
        if (requestBytes.size() >= MAX_CALLS || bytes >= MAX_BYTES) {
            return false;
        }
        requestBytes.put(call, size);
        bytes += size;
        return true;
    }

    void remove(PlainCall<?, ?> call) {
        bytes -= Objects.requireNonNullElse(requestBytes.remove(call), 0);
    }

    void tick(long nowMs) {
        List.copyOf(requestBytes.keySet()).forEach(call -> call.tick(nowMs));
    }
}
