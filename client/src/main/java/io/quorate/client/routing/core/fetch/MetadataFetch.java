package io.quorate.client.routing.core.fetch;

import io.grpc.Status;
import io.quorate.client.core.Statuses;
import io.quorate.metadata.Answers;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import io.quorate.transport.Link;
import io.quorate.transport.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Asks a broker for metadata, and joins the parts of its answer into one reply. */
public final class MetadataFetch implements Link.Listener<MetadataReply> {
    private final Address broker;
    private final Scheduler scheduler;
    private final long silenceMs;
    private final Consumer<MetadataReply> onOutcome;
    private final Link<MetadataRequest> link;
    private final List<Answer> parts = new ArrayList<>();
    private boolean over;

    /** Calls back once, unless it is cancelled. It gives up when the broker has been silent for {@code silenceMs}. */
    public MetadataFetch(Environment environment, Address broker, long silenceMs, Consumer<MetadataReply> onOutcome) {
        this.broker = broker;
        this.scheduler = environment.scheduler();
        this.silenceMs = silenceMs;
        this.onOutcome = onOutcome;
        this.link = environment.dialer().dial(broker, BrokerMetadataGrpc.getDescribeMethod(), this);
    }

    public void send(MetadataRequest request) {
        link.send(request);
        expectMore();
    }

    public int partsReceived() {
        return parts.size();
    }

    public void cancel() {
        over = true;
        parts.clear();
        link.close(Status.CANCELLED);
    }

    private void expectMore() {
        int received = parts.size();
        scheduler.schedule(silenceMs, () -> {
            if (!over && parts.size() == received) {
                unreachable("did not answer in %d ms".formatted(silenceMs));
            }
        });
    }

    @Override
    public void onMessage(MetadataReply reply) {
        if (reply.hasFailure()) {
            finish(reply);
        } else {
            parts.add(
                    Answer.newBuilder().setClusterMetadata(reply.getMetadata()).build());
            expectMore();
        }
    }

    @Override
    public void onClosed(Status reason) {
        Failure refusal = Statuses.refusalIn(reason, broker);
        if (refusal != null) {
            finish(MetadataReply.newBuilder().setFailure(refusal).build());
        } else if (reason.isOk() && !parts.isEmpty()) {
            finish(MetadataReply.newBuilder()
                    .setMetadata(Answers.merge(parts).getClusterMetadata())
                    .build());
        } else {
            unreachable(Statuses.describe(reason));
        }
    }

    private void unreachable(String problem) {
        String message = "No broker can be reached (%s %s). Check the address, and that it is running."
                .formatted(broker, problem);
        finish(MetadataReply.newBuilder()
                .setFailure(Failure.newBuilder()
                        .setReason(Reason.BROKER_NOT_AVAILABLE)
                        .setMessage(message))
                .build());
    }

    private void finish(MetadataReply outcome) {
        cancel();
        onOutcome.accept(outcome);
    }
}
