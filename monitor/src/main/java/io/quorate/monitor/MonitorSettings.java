package io.quorate.monitor;

import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import org.jspecify.annotations.Nullable;

/**
 * How to serve a node's HTTP port.
 *
 * @param tls makes it HTTPS
 * @param insecure allows listening beyond loopback without TLS
 * @param publicMetrics with TLS, serves the metrics to callers that have no certificate
 */
public record MonitorSettings(Address listen, @Nullable Tls tls, boolean insecure, boolean publicMetrics) {}
