package io.quorate.broker.core;

import io.grpc.Status;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Answers one client's metadata request from the cache, a part at a time as the client reads. */
final class MetadataStream implements Link.Listener<MetadataRequest>, Pacer.Sender {
    private final Link<MetadataReply> link;
    private final Pacer pacer;
    private final MetadataService service;
    private boolean asked;
    private @Nullable Iterator<ClusterMetadata> parts;

    MetadataStream(Link<MetadataReply> link, Pacer pacer, MetadataService service) {
        this.link = link;
        this.pacer = pacer;
        this.service = service;
    }

    @Override
    public void onMessage(MetadataRequest request) {
        if (!asked) {
            asked = true;
            service.ask(this, request);
        }
    }

    void answer(Iterator<ClusterMetadata> answer) {
        parts = answer;
        pacer.wake(this);
    }

    void refuse(Refusal refusal) {
        link.send(MetadataReply.newBuilder().setFailure(refusal.failure()).build());
        link.close(Status.OK);
    }

    @Override
    public void onLastMessage() {
        if (!asked) {
            link.close(Status.INVALID_ARGUMENT.withDescription("Send one request."));
        }
    }

    @Override
    public void onWritable() {
        pacer.wake(this);
    }

    @Override
    public boolean sendOne() {
        if (parts == null || !link.writable()) {
            return false;
        }
        link.send(MetadataReply.newBuilder().setMetadata(parts.next()).build());
        if (!parts.hasNext()) {
            link.close(Status.OK);
        }
        return true;
    }

    @Override
    public void onClosed(Status reason) {
        service.forget(this);
    }
}
