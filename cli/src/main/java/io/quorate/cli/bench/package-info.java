/** Measures a running quorum through the ordinary client. */
@NullMarked
package io.quorate.cli.bench;

import org.jspecify.annotations.NullMarked;
