/** Turns arguments and config files into checked values. Nothing here reaches a cluster. */
@NullMarked
package io.quorate.cli.options;

import org.jspecify.annotations.NullMarked;
