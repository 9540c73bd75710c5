package io.quorate.transport.grpc;

import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.Status;
import io.quorate.proto.api.Principal;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;

/** The serving end of a gRPC call. It asks for the next message only while its answers are being read. */
final class AcceptedLink<Q, R> extends GrpcLink<R, Q> {
    private static final int WRITABLE_BELOW_BYTES = 256 << 10;

    private final ServerCall<Q, R> call;

    private AcceptedLink(EventLoop loop, ServerCall<Q, R> call) {
        super(loop, new Backlog(WRITABLE_BELOW_BYTES));
        this.call = call;
    }

    static <Q, R> ServerCall.Listener<Q> accept(EventLoop loop, Endpoint<Q, R> endpoint, ServerCall<Q, R> call) {
        var link = new AcceptedLink<>(loop, call);
        Principal caller = Callers.of(call);
        Status refusal = Callers.refusal(caller, endpoint.roles());
        if (refusal != null) {
            link.close(refusal);
        } else {
            call.sendHeaders(new Metadata());
            loop.run(() -> link.listen(endpoint.accept().apply(link, caller)));
        }
        return link.new Events();
    }

    @Override
    void sendOnCall(R message) {
        call.sendMessage(message);
    }

    @Override
    boolean isCallReady() {
        return call.isReady();
    }

    @Override
    boolean requestFromCall() {
        if (!writable()) {
            return false;
        }
        call.request(1);
        return true;
    }

    @Override
    void closeCall(Status reason) {
        Metadata trailers = reason.getCause() == null ? null : Status.trailersFromThrowable(reason.getCause());
        call.close(reason, trailers == null ? new Metadata() : trailers);
    }

    private final class Events extends ServerCall.Listener<Q> {
        @Override
        public void onMessage(Q message) {
            received(message);
        }

        @Override
        public void onHalfClose() {
            tell(Link.Listener::onLastMessage);
        }

        @Override
        public void onReady() {
            becameReady();
        }

        @Override
        public void onCancel() {
            ended(Status.CANCELLED);
        }

        /** Unless we closed it, gRPC itself ended the call over a message that it could not accept. */
        @Override
        public void onComplete() {
            ended(Status.CANCELLED);
        }
    }
}
