/** Sends calls to partition leaders. Start with {@link io.quorate.client.routing.RoutingClient}. */
@NullMarked
package io.quorate.client.routing;

import org.jspecify.annotations.NullMarked;
