/** The check that all controllers have made the same image of the same log. */
@NullMarked
package io.quorate.server.core.digests;

import org.jspecify.annotations.NullMarked;
