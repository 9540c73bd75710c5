package io.quorate.monitor.http;

import java.time.Duration;

/**
 * What callers can take of a port.
 *
 * @param connections how many are open at once; one more closes the oldest
 * @param lifetime of a connection, in which it must send its one request and read the answer
 * @param headBytes of a request's first line, and again of its headers
 */
public record HttpLimits(int connections, Duration lifetime, int headBytes) {
    public static final HttpLimits DEFAULT = new HttpLimits(256, Duration.ofSeconds(15), 16 << 10);
}
