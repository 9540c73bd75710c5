/** What the process shows to the outside: tables, JSON, log lines, exit statuses and its answer to signals. */
@NullMarked
package io.quorate.cli.console;

import org.jspecify.annotations.NullMarked;
