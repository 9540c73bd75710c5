/** A controller's read-only web page, and the JSON that it polls. All but the routing runs on the monitor's one worker. */
@NullMarked
package io.quorate.monitor.dashboard;

import org.jspecify.annotations.NullMarked;
