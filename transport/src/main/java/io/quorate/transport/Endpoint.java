package io.quorate.transport;

import io.grpc.MethodDescriptor;
import io.quorate.proto.api.Principal;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * A method that a node serves. An accepted link delivers messages only while it is writable, so a caller that stops
 * reading its answers is no longer heard.
 *
 * @param roles under TLS, a caller with any other role is turned away before the node hears of it
 */
public record Endpoint<Q, R>(
        MethodDescriptor<Q, R> method,
        Set<Principal.Role> roles,
        BiFunction<Link<R>, Principal, Link.Listener<Q>> accept) {
    /** For a method that checks each request against the ACLs. */
    public static final Set<Principal.Role> EVERY_ROLE =
            Set.of(Principal.Role.CONTROLLER, Principal.Role.BROKER, Principal.Role.ADMIN, Principal.Role.USER);
}
