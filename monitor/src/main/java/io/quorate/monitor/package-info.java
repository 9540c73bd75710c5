/** A node's HTTP port: Prometheus metrics and probes. */
@NullMarked
package io.quorate.monitor;

import org.jspecify.annotations.NullMarked;
