/** Request handling: sends each call to where it can be answered, and holds the answer until it is safe to give. */
@NullMarked
package io.quorate.server.core.calls;

import org.jspecify.annotations.NullMarked;
