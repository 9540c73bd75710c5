/** Every metric's name and meaning, in a registry of the node's own. One thread at a time may scrape. */
@NullMarked
package io.quorate.monitor.metrics;

import org.jspecify.annotations.NullMarked;
