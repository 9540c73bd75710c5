/** What a server implements to be a broker, and what it is told. Start with {@link io.quorate.broker.host.Host}. */
@NullMarked
package io.quorate.broker.host;

import org.jspecify.annotations.NullMarked;
