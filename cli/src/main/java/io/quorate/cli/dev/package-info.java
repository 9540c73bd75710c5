/** Runs a whole cluster on this machine, as child processes. */
@NullMarked
package io.quorate.cli.dev;

import org.jspecify.annotations.NullMarked;
