/** What a node tells those who watch it run. */
@NullMarked
package io.quorate.server.core.observe;

import org.jspecify.annotations.NullMarked;
