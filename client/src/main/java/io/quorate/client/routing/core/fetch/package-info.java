/** One question to one broker about its cache. It is handed its time and links. */
@NullMarked
package io.quorate.client.routing.core.fetch;

import org.jspecify.annotations.NullMarked;
