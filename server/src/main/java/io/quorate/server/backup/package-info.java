/** Takes a backup from a stopped controller, and makes the data directories of a new quorum from one. */
@NullMarked
package io.quorate.server.backup;

import org.jspecify.annotations.NullMarked;
