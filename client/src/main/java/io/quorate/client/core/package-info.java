/**
 * The client's logic: finding a controller that is alive and in touch, batching calls, and retrying them so that a write
 * takes effect once. It is handed its time, randomness and links, and runs on one thread.
 */
@NullMarked
package io.quorate.client.core;

import org.jspecify.annotations.NullMarked;
