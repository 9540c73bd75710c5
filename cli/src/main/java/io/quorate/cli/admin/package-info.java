/** The commands that read or change a running cluster, each through the ordinary client. */
@NullMarked
package io.quorate.cli.admin;

import org.jspecify.annotations.NullMarked;
