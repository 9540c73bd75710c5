/** The replicated state that the committed log yields, its snapshots, and the one reader of that log. */
@NullMarked
package io.quorate.server.core.state;

import org.jspecify.annotations.NullMarked;
