/** The broker side, to embed in a server. Start with {@link io.quorate.broker.QuorateBroker}. */
@NullMarked
package io.quorate.broker;

import org.jspecify.annotations.NullMarked;
