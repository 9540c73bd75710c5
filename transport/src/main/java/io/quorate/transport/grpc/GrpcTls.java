package io.quorate.transport.grpc;

import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.InsecureServerCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettySslContextChannelCredentials;
import io.grpc.netty.shaded.io.grpc.netty.NettySslContextServerCredentials;
import io.grpc.netty.shaded.io.netty.handler.ssl.ApplicationProtocolConfig;
import io.grpc.netty.shaded.io.netty.handler.ssl.ApplicationProtocolNames;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.grpc.netty.shaded.io.netty.handler.ssl.JdkSslContext;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.tls.Tls;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A {@link Tls} as gRPC's credentials. */
public final class GrpcTls {
    private static final String PROTOCOL = "TLSv1.3";
    private static final List<String> CIPHERS =
            List.of("TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256");
    private static final ApplicationProtocolConfig HTTP_2 = new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            ApplicationProtocolNames.HTTP_2);

    private GrpcTls() {}

    /** For a channel that accepts only a server with that role and the host name dialled. Null gives plain text. */
    public static ChannelCredentials toServer(Role serverRole, @Nullable Tls tls) {
        return tls == null
                ? InsecureChannelCredentials.create()
                : NettySslContextChannelCredentials.create(context(tls.sslContextFor(serverRole), true));
    }

    static ServerCredentials forListener(@Nullable Tls tls) {
        return tls == null
                ? InsecureServerCredentials.create()
                : NettySslContextServerCredentials.create(context(tls.sslContext(), false));
    }

    /** The role that a server needs to be believed on that method. Or any user could pose as a controller. */
    static Role serverRoleFor(MethodDescriptor<?, ?> method) {
        return BrokerMetadataGrpc.SERVICE_NAME.equals(method.getServiceName()) ? Role.BROKER : Role.CONTROLLER;
    }

    private static JdkSslContext context(SSLContext context, boolean isClient) {
        return new JdkSslContext(
                context,
                isClient,
                CIPHERS,
                IdentityCipherSuiteFilter.INSTANCE,
                HTTP_2,
                ClientAuth.REQUIRE,
                new String[] {PROTOCOL},
                false);
    }
}
