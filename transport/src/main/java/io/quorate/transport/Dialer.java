package io.quorate.transport;

import io.grpc.MethodDescriptor;

/** Opens links. Each has a connection of its own, so no attempt waits out an earlier one's back-off. */
public interface Dialer {
    <Q, R> Link<Q> dial(Address address, MethodDescriptor<Q, R> method, Link.Listener<R> listener);
}
