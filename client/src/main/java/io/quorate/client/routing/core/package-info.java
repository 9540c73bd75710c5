/**
 * The logic of routing: which leader gets a call, when to try again, and when to ask which broker for fresh routes. It is
 * handed its time, randomness and links, and runs on one thread.
 */
@NullMarked
package io.quorate.client.routing.core;

import org.jspecify.annotations.NullMarked;
