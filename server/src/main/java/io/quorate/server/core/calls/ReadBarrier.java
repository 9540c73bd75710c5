package io.quorate.server.core.calls;

import io.quorate.controller.Controller;
import io.quorate.proto.Principals;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.ListBrokers;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import java.util.Iterator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes a linearizable read for its timing alone, and never looks at the answer. */
record ReadBarrier(Consumer<@Nullable Failure> then) implements Caller {
    static final Request REQUEST = Request.newBuilder()
            .setRead(Read.newBuilder().setListBrokers(ListBrokers.getDefaultInstance()))
            .build();

    @Override
    public boolean isForwarder() {
        return false;
    }

    @Override
    public Principal principalOf(Request request) {
        return Principals.UNCHECKED;
    }

    @Override
    public long streamId() {
        return Controller.NO_STREAM;
    }

    @Override
    public boolean isGone() {
        return false;
    }

    @Override
    public void reply(Request request, Reply reply) {
        then.accept(reply.getFailure());
    }

    @Override
    public void answer(Request request, Iterator<Reply> parts) {
        then.accept(null);
    }
}
