package io.quorate.transport.grpc;

import static com.google.common.base.Preconditions.checkState;
import static com.google.common.base.Verify.verifyNotNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.net.InetAddresses;
import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.quorate.proto.FailureStatus;
import io.quorate.proto.Principals;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import io.quorate.transport.tls.Tls;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Set;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/** Tells who makes a call. */
public final class Callers {
    private static final Context.Key<Principal> CALLER = Context.key("quorate-caller");

    /** Makes {@link #current} work in a service. */
    static final ServerInterceptor IDENTIFY = new ServerInterceptor() {
        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            return Contexts.interceptCall(Context.current().withValue(CALLER, of(call)), call, headers, next);
        }
    };

    private Callers() {}

    /** Who makes the call that this thread is serving. */
    public static Principal current() {
        Principal caller = CALLER.get();
        checkState(caller != null, "The caller is known only within a gRPC call on this node's port.");
        return caller;
    }

    static Principal of(ServerCall<?, ?> call) {
        SSLSession session = call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION);
        var remote = (InetSocketAddress) verifyNotNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
        return session == null ? Principals.UNCHECKED : Tls.principalOf(session, ipOf(remote.getAddress()));
    }

    /** Without its zone, which no ACL names. */
    static String ipOf(InetAddress address) {
        return InetAddresses.toAddrString(address).replaceFirst("%.*", "");
    }

    /** The status that turns the caller away, or null if it has one of the roles. */
    static @Nullable Status refusal(Principal caller, Set<Principal.Role> roles) {
        if (caller.getRole() == Principal.Role.UNCHECKED || roles.contains(caller.getRole())) {
            return null;
        }
        return FailureStatus.of(
                Reason.CLUSTER_AUTHORIZATION_FAILED,
                "'%s' may not make this call. It needs a certificate with the role %s."
                        .formatted(
                                caller.getName(),
                                roles.stream()
                                        .map(role -> Ascii.toLowerCase(role.name()))
                                        .sorted()
                                        .collect(joining(" or "))));
    }
}
