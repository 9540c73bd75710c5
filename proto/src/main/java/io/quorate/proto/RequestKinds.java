package io.quorate.proto;

import io.quorate.proto.api.Request;

/** What a request may do, for those who lose its answer. */
public final class RequestKinds {
    private RequestKinds() {}

    public static boolean mayChange(Request request) {
        return request.hasTransfer()
                || (request.hasChangeQuorum() && !request.getChangeQuorum().getDryRun())
                || (request.hasWrite() && !request.getWrite().getDryRun());
    }
}
