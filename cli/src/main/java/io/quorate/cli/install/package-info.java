/** Commands that fit an installation to its machine and its shell. */
@NullMarked
package io.quorate.cli.install;

import org.jspecify.annotations.NullMarked;
