package io.quorate.server.core.calls;

import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what the leader decides about brokers. */
final class BrokerNews {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerNews.class);

    private BrokerNews() {}

    static void log(Cause cause, MetadataRecord first) {
        int id = first.getBrokerChange().getBrokerId();
        switch (cause) {
            case BROKER_UNFENCED -> LOG.info("Broker {} is active", id);
            case SESSION_EXPIRED -> LOG.warn("Fencing broker {}: it was silent for a whole session", id);
            case CONNECTION_LOST -> LOG.warn("Fencing broker {}: its connection broke, and it has not come back", id);
            case FENCE_REQUESTED -> LOG.warn("Fencing broker {}, at its own request", id);
            case SHUTDOWN_COMPLETED -> LOG.info("Broker {} has shut down", id);
            case FORMAT_RAISED ->
                LOG.info(
                        "Every node has been upgraded, so the log moves to format level {}",
                        first.getFeatureLevel().getLevel());
            default -> {}
        }
    }
}
