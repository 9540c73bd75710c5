package io.quorate.broker.core;

import io.grpc.Status;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Principal;
import io.quorate.transport.Link;
import io.quorate.transport.Pacer;
import io.quorate.transport.Scheduler;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** Answers one client's metadata request from the cache, a part at a time as the client reads. */
final class MetadataStream implements Link.Listener<MetadataRequest>, Pacer.Sender {
    private static final long MAX_STALL_MS = 30_000;

    private final Link<MetadataReply> link;
    private final Principal caller;
    private final Scheduler scheduler;
    private final Pacer pacer;
    private final MetadataService service;
    private boolean asked;
    private int partsSent;
    private @Nullable Iterator<ClusterMetadata> parts;

    MetadataStream(
            Link<MetadataReply> link, Principal caller, Scheduler scheduler, Pacer pacer, MetadataService service) {
        this.caller = caller;
        this.scheduler = scheduler;
        this.link = link;
        this.pacer = pacer;
        this.service = service;
    }

    Principal caller() {
        return caller;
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
        } else {
            int sent = ++partsSent;
            scheduler.schedule(MAX_STALL_MS, () -> cutOffUnlessPast(sent));
        }
        return true;
    }

    /** An unread answer keeps its image in memory, however old that gets. */
    private void cutOffUnlessPast(int sent) {
        if (partsSent == sent) {
            parts = null;
            link.close(Status.UNAVAILABLE.withDescription("The answer was left unread. Ask again."));
        }
    }

    @Override
    public void onClosed(Status reason) {
        service.forget(this);
    }
}
