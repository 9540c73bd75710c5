package io.quorate.client.routing.core;

import io.quorate.client.routing.core.fetch.MetadataFetch;
import io.quorate.metadata.Backups;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Reason;
import io.quorate.transport.Address;
import io.quorate.transport.Environment;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;

/** Asks one broker after another until one answers. It never waits out a frozen one, but asks the next beside it. */
final class Refresh {
    private static final long PATIENCE_MS = 250;
    private static final long SILENCE_MS = 3000;

    private final Environment environment;
    private final Brokers brokers;
    private final MetadataRequest request;
    private final long latestOffset;
    private final Consumer<MetadataReply> onOutcome;
    private final Queue<Address> unasked;
    private final Map<Address, MetadataFetch> asking = new LinkedHashMap<>();

    /** The outcome is the first answer or, if there is none, the last failure. */
    Refresh(
            Environment environment,
            Brokers brokers,
            MetadataRequest request,
            long latestOffset,
            Consumer<MetadataReply> onOutcome) {
        this.environment = environment;
        this.brokers = brokers;
        this.request = request;
        this.latestOffset = latestOffset;
        this.onOutcome = onOutcome;
        this.unasked = brokers.inOrderOfPromise(nowMs());
    }

    /** Brokers do not name their history, but a restore leaves a gap in the offsets that no lag comes near. */
    static boolean isAcrossRestore(long earlierOffset, long laterOffset) {
        return laterOffset - earlierOffset > Backups.OFFSET_MARGIN / 2;
    }

    void askNext() {
        Address broker = unasked.poll();
        if (broker == null) {
            return;
        }
        var fetch = new MetadataFetch(
                environment, broker, SILENCE_MS, reply -> onReply(broker, unlessSuperseded(broker, reply)));
        asking.put(broker, fetch);
        fetch.send(request);
        askNextIfSilent(broker, fetch);
    }

    private void askNextIfSilent(Address broker, MetadataFetch fetch) {
        int received = fetch.partsReceived();
        environment.scheduler().schedule(PATIENCE_MS, () -> {
            if (asking.containsKey(broker) && fetch.partsReceived() > received) {
                askNextIfSilent(broker, fetch);
            } else if (asking.containsKey(broker)) {
                brokers.shun(broker, nowMs());
                askNext();
            }
        });
    }

    private MetadataReply unlessSuperseded(Address broker, MetadataReply reply) {
        if (!reply.hasMetadata() || !isAcrossRestore(reply.getMetadata().getOffset(), latestOffset)) {
            return reply;
        }
        return MetadataReply.newBuilder()
                .setFailure(Failure.newBuilder()
                        .setReason(Reason.BROKER_NOT_AVAILABLE)
                        .setMessage(
                                "The broker at %s has the metadata from before a restore. Point it at the restored quorum."
                                        .formatted(broker)))
                .build();
    }

    private void onReply(Address broker, MetadataReply reply) {
        asking.remove(broker);
        if (reply.hasFailure()) {
            brokers.shun(broker, nowMs());
            askNext();
        } else {
            brokers.forgive(broker);
            brokers.learn(reply.getMetadata().getBrokersList());
            asking.values().forEach(MetadataFetch::cancel);
            asking.clear();
        }
        if (asking.isEmpty()) {
            onOutcome.accept(reply);
        }
    }

    private long nowMs() {
        return environment.scheduler().monotonicMs();
    }
}
