package io.quorate.benchmarks.peers;

import static com.google.common.base.Verify.verify;

import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.work.ControlPlane;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;

/** A broker's calls in Kafka's protocol. */
record KafkaBrokerCalls(KafkaConnection connection, String clusterId) implements ControlPlane.BrokerCalls {
    @Override
    public long register(int id, String rack) throws Exception {
        var request = new BrokerRegistrationRequestData()
                .setBrokerId(id)
                .setClusterId(clusterId)
                .setIncarnationId(Uuid.randomUuid())
                .setLogDirs(List.of(Uuid.randomUuid()))
                .setRack(rack);
        request.listeners()
                .add(new BrokerRegistrationRequestData.Listener()
                        .setName("PLAINTEXT")
                        .setHost("127.0.0.1")
                        .setPort(1 + id));
        var hello = new ApiVersionsRequestData().setClientSoftwareName("bench").setClientSoftwareVersion("1");
        Time.await(connection.call(hello, 4, ApiVersionsResponseData.class))
                .supportedFeatures()
                .forEach(feature -> request.features()
                        .add(new BrokerRegistrationRequestData.Feature()
                                .setName(feature.name())
                                .setMinSupportedVersion(feature.minVersion())
                                .setMaxSupportedVersion(feature.maxVersion())));
        var answer = Time.await(connection.call(request, 4, BrokerRegistrationResponseData.class));
        KraftCluster.check(answer.errorCode());
        return answer.brokerEpoch();
    }

    @Override
    public boolean heartbeat(int id, long epoch) throws Exception {
        return send(id, epoch, false, HEARTBEAT_TIMEOUT);
    }

    private boolean send(int id, long epoch, boolean wantsFence, Duration timeout) throws Exception {
        var request = new BrokerHeartbeatRequestData()
                .setBrokerId(id)
                .setBrokerEpoch(epoch)
                .setCurrentMetadataOffset(Long.MAX_VALUE / 2)
                .setWantFence(wantsFence);
        var answer = connection
                .call(request, 1, BrokerHeartbeatResponseData.class)
                .get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        KraftCluster.check(answer.errorCode());
        return answer.isFenced();
    }

    /** KRaft answers once all that the fencing changes is committed. */
    @Override
    public void fence(int id, long epoch) throws Exception {
        verify(send(id, epoch, true, Time.PATIENCE), "the broker was not fenced");
    }
}
