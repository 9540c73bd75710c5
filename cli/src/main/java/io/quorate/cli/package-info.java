/** The {@code quorate} command: its tree of subcommands, and how their failures become messages and exit statuses. */
@NullMarked
package io.quorate.cli;

import org.jspecify.annotations.NullMarked;
