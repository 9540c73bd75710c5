package io.quorate.kafka.log;

import com.google.common.base.Strings;
import io.quorate.kafka.node.Ids;
import io.quorate.proto.api.BrokerListener;
import io.quorate.proto.api.FeatureRange;
import io.quorate.proto.log.BrokerChangeRecord;
import java.util.Optional;
import org.apache.kafka.common.metadata.BrokerRegistrationChangeRecord;
import org.apache.kafka.common.metadata.RegisterBrokerRecord;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/** Kafka's records of brokers. */
final class BrokerRecords {
    private static final byte ON = 1;
    private static final byte OFF = -1;

    private BrokerRecords() {}

    static ApiMessageAndVersion registration(io.quorate.proto.log.RegisterBrokerRecord broker) {
        var record = new RegisterBrokerRecord()
                .setBrokerId(broker.getBrokerId())
                .setBrokerEpoch(broker.getBrokerEpoch())
                .setIncarnationId(Ids.toKafka(broker.getIncarnationId()))
                .setRack(Strings.emptyToNull(broker.getRack()))
                .setFenced(broker.getFenced())
                .setInControlledShutdown(broker.getShuttingDown())
                .setLogDirs(Ids.toKafka(broker.getLogDirectoriesList()));
        for (BrokerListener listener : broker.getListenersList()) {
            record.endPoints()
                    .add(new RegisterBrokerRecord.BrokerEndpoint()
                            .setName(listener.getName())
                            .setHost(listener.getHost())
                            .setPort(listener.getPort())
                            .setSecurityProtocol((short) listener.getSecurityProtocol()));
        }
        for (FeatureRange range : broker.getFeaturesList()) {
            record.features()
                    .add(new RegisterBrokerRecord.BrokerFeature()
                            .setName(range.getName())
                            .setMinSupportedVersion((short) range.getMinLevel())
                            .setMaxSupportedVersion((short) range.getMaxLevel()));
        }
        return KafkaRecords.of(record, 3);
    }

    /** Empty if it only begins or ends a sweep. */
    static Optional<ApiMessageAndVersion> change(BrokerChangeRecord change) {
        if (!change.hasFenced() && !change.getShuttingDown() && !change.hasLogDirectories()) {
            return Optional.empty();
        }
        var record = new BrokerRegistrationChangeRecord()
                .setBrokerId(change.getBrokerId())
                .setBrokerEpoch(change.getBrokerEpoch())
                .setLogDirs(Ids.toKafka(change.getLogDirectories().getIdsList()));
        if (change.hasFenced()) {
            record.setFenced(change.getFenced() ? ON : OFF);
        }
        if (change.getShuttingDown()) {
            record.setInControlledShutdown(ON);
        }
        return Optional.of(KafkaRecords.of(record, 2));
    }
}
