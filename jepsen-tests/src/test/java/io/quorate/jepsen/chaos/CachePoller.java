package io.quorate.jepsen.chaos;

import io.quorate.client.routing.core.fetch.MetadataFetch;
import io.quorate.jepsen.check.CacheCheck;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.transport.Environment;

/** Keeps asking one broker for its cache, past the proxy. That may not move back even when the broker restarts. */
final class CachePoller {
    private static final long PERIOD_MS = 400;
    private static final long SILENCE_MS = 5000;

    private final Node broker;
    private final Environment environment;
    private final Evidence evidence;
    private final CacheCheck check;
    private volatile ClusterMetadata latest = ClusterMetadata.getDefaultInstance();
    private volatile long answers;
    private boolean closed;

    CachePoller(Node broker, Environment environment, Evidence evidence) {
        this.broker = broker;
        this.environment = environment;
        this.evidence = evidence;
        this.check = new CacheCheck(broker.name, evidence.ledger, evidence.leaders);
        environment.scheduler().execute(this::ask);
    }

    ClusterMetadata latest() {
        return latest;
    }

    long answers() {
        return answers;
    }

    void close() {
        closed = true;
    }

    private void ask() {
        new MetadataFetch(environment, broker.address, SILENCE_MS, this::take)
                .send(MetadataRequest.getDefaultInstance());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // One thread writes.
    private void take(MetadataReply reply) {
        if (closed) {
            return;
        }
        if (reply.hasMetadata()) {
            latest = reply.getMetadata();
            answers++;
            evidence.checkLater(broker.name, () -> check.see(reply.getMetadata()));
            evidence.sawCommitted(broker.name, latest.getOffset());
        }
        environment.scheduler().schedule(PERIOD_MS, this::ask);
    }
}
