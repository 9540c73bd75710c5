/** Making certificates. */
@NullMarked
package io.quorate.cli.certs;

import org.jspecify.annotations.NullMarked;
