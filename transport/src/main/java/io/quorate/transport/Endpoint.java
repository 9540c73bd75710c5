package io.quorate.transport;

import io.grpc.MethodDescriptor;
import java.util.function.Function;

/**
 * A method that a node serves. An accepted link delivers messages only while it is writable, so a caller that stops
 * reading its answers is no longer heard.
 */
public record Endpoint<Q, R>(MethodDescriptor<Q, R> method, Function<Link<R>, Link.Listener<Q>> accept) {}
