/** A small HTTP server for GET requests, on a thread of its own. It knows nothing of nodes. */
@NullMarked
package io.quorate.monitor.http;

import org.jspecify.annotations.NullMarked;
