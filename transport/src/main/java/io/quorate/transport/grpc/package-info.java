/** Links over gRPC, and the one thread that runs both a core and its sockets. */
@NullMarked
package io.quorate.transport.grpc;

import org.jspecify.annotations.NullMarked;
