/** The Java client. Start with {@link io.quorate.client.QuorateClient}. */
@NullMarked
package io.quorate.client;

import org.jspecify.annotations.NullMarked;
