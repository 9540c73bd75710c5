package io.quorate.proto;

import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers requests into messages that stay within gRPC's limit. */
public final class RequestBatcher {
    public static final int MAX_REQUEST_BYTES = 3 << 20;

    /** Room on top of that for a request's ids, which grow from one attempt to the next, and for its principal. */
    public static final int ID_BYTES = 1024;

    public static final int MAX_PER_MESSAGE = 4096;

    private static final int MESSAGE_BYTES = 256 << 10;

    private final List<Request> gathered = new ArrayList<>();
    private int bytes;

    public static Failure tooLarge(Request request) {
        return Failure.newBuilder()
                .setReason(Reason.POLICY_VIOLATION)
                .setMessage("The request has %d bytes, and the limit is %d. Split it up."
                        .formatted(request.getSerializedSize(), MAX_REQUEST_BYTES))
                .build();
    }

    public void add(Request request, Consumer<Requests> send) {
        gathered.add(request);
        bytes += request.getSerializedSize();
        if (bytes >= MESSAGE_BYTES || gathered.size() == MAX_PER_MESSAGE) {
            flush(send);
        }
    }

    public void flush(Consumer<Requests> send) {
        if (!gathered.isEmpty()) {
            send.accept(Requests.newBuilder().addAllRequests(gathered).build());
            gathered.clear();
            bytes = 0;
        }
    }
}
