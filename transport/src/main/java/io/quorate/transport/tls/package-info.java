/** Certificates: making and reading them, keeping them fresh, and telling who presents one. */
@NullMarked
package io.quorate.transport.tls;

import org.jspecify.annotations.NullMarked;
