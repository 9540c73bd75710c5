/** Saving a cluster to a file, and founding a quorum from one. */
@NullMarked
package io.quorate.cli.backup;

import org.jspecify.annotations.NullMarked;
