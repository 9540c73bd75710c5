/** Keeps two nodes, controllers or brokers, out of one data directory. */
@NullMarked
package io.quorate.transport.lock;

import org.jspecify.annotations.NullMarked;
