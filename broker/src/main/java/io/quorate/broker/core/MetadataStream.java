package io.quorate.broker.core;

import io.grpc.Status;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.MetadataReply;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;
import java.util.Iterator;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers one client's metadata request from the cache, a part at a time as the client reads. */
final class MetadataStream implements Link.Listener<MetadataRequest>, Pacer.Sender {
    private final Link<MetadataReply> link;
    private final Pacer pacer;
    private final Function<MetadataRequest, Iterator<ClusterMetadata>> describe;
    private @Nullable Iterator<ClusterMetadata> parts;

    MetadataStream(
            Link<MetadataReply> link, Pacer pacer, Function<MetadataRequest, Iterator<ClusterMetadata>> describe) {
        this.link = link;
        this.pacer = pacer;
        this.describe = describe;
    }

    @Override
    public void onMessage(MetadataRequest request) {
        if (parts != null) {
            return;
        }
        try {
            parts = describe.apply(request);
            pacer.wake(this);
        } catch (Refusal refusal) {
            link.send(MetadataReply.newBuilder().setFailure(refusal.failure()).build());
            link.close(Status.OK);
        }
    }

    @Override
    public void onLastMessage() {
        if (parts == null) {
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
    public void onClosed(Status reason) {}
}
