/** Runs one controller or broker in the foreground. */
@NullMarked
package io.quorate.cli.run;

import org.jspecify.annotations.NullMarked;
