package io.quorate.server.core.calls;

import io.quorate.metadata.Words;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what the leader decides about brokers, and the elections that may lose their data. */
final class BrokerNews {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerNews.class);

    private BrokerNews() {}

    static void log(Cause cause, List<MetadataRecord> records) {
        MetadataRecord first = records.get(0);
        int id = first.getBrokerChange().getBrokerId();
        switch (cause) {
            case BROKER_UNFENCED -> LOG.info("Broker {} is active", id);
            case SESSION_EXPIRED -> LOG.warn("Fencing broker {}: it was silent for a whole session", id);
            case CONNECTION_LOST -> LOG.warn("Fencing broker {}: its connection broke, and it has not come back", id);
            case FENCE_REQUESTED -> LOG.warn("Fencing broker {}, at its own request", id);
            case SHUTDOWN_COMPLETED -> LOG.info("Broker {} has shut down", id);
            case BROKER_UNREGISTERED ->
                LOG.info(
                        "Unregistering broker {}",
                        first.hasUnregisterBroker()
                                ? first.getUnregisterBroker().getBrokerId()
                                : id);
            case PLAN_STARTED ->
                LOG.info(
                        "Starting a plan to {}",
                        Words.of(first.getPlan().getPlan().getGoal()));
            case FORMAT_RAISED ->
                LOG.info(
                        "Every node has been upgraded, so the log moves to format level {}",
                        first.getFeatureLevel().getLevel());
            default -> {}
        }
        int unclean = 0;
        for (MetadataRecord record : records) {
            unclean += record.getPartitionChange().getRecovering() ? 1 : 0;
        }
        if (unclean > 0) {
            LOG.warn("Electing leaders uncleanly, which may lose acknowledged data. Partitions: {}", unclean);
        }
    }
}
