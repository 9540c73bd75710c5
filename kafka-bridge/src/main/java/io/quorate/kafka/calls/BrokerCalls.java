package io.quorate.kafka.calls;

import com.google.common.base.Strings;
import io.quorate.kafka.node.Ids;
import io.quorate.kafka.node.NodeLink;
import io.quorate.proto.api.AllocateProducerIds;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.HeartbeatResult;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.ProducerIdsAllocated;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.UnregisterBroker;
import io.quorate.proto.api.Write;
import io.quorate.transport.grpc.RefusalLog;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.AllocateProducerIdsResponseData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatResponseData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.BrokerRegistrationResponseData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.message.UnregisterBrokerResponseData;
import org.apache.kafka.common.protocol.Errors;

/** A broker's life: its registration, its heartbeats, its producer ids and its removal. */
public record BrokerCalls(NodeLink node, Principal caller, RefusalLog log) {
    public CompletableFuture<BrokerRegistrationResponseData> register(BrokerRegistrationRequestData request) {
        if (request.isMigratingZkBroker()) {
            throw Errors.BROKER_ID_NOT_REGISTERED.exception();
        }
        if (request.listeners().isEmpty()) {
            throw Errors.INVALID_REGISTRATION.exception();
        }
        return node.write(caller, Write.newBuilder().setRegisterBroker(registration(request)))
                .thenApply(outcome -> {
                    if (outcome.reply().getFailure().getReason() == Reason.BUSY) {
                        throw Errors.DUPLICATE_BROKER_REGISTRATION.exception();
                    }
                    if (!outcome.isDone() && !outcome.error().is(Errors.DUPLICATE_BROKER_REGISTRATION)) {
                        // Kafka's response has no room for the reason.
                        log.warn("Kafka broker %d is refused. %s".formatted(request.brokerId(), outcome.message()));
                    }
                    return new BrokerRegistrationResponseData()
                            .setBrokerEpoch(outcome.orThrow()
                                    .getResult()
                                    .getBrokerRegistered()
                                    .getEpoch());
                });
    }

    private RegisterBroker.Builder registration(BrokerRegistrationRequestData request) {
        // Kafka's brokers know nothing of founding ids.
        var broker = RegisterBroker.newBuilder()
                .setBrokerId(request.brokerId())
                .setHistory(node.standing().history().toBuilder().setClusterId(request.clusterId()))
                .setIncarnationId(Ids.toProto(request.incarnationId()))
                .setRack(Strings.nullToEmpty(request.rack()))
                .addAllLogDirectories(Ids.toProto(request.logDirs()));
        request.listeners()
                .forEach(listener -> broker.addListenersBuilder()
                        .setName(listener.name())
                        .setHost(listener.host())
                        .setPort(listener.port())
                        .setSecurityProtocol(listener.securityProtocol()));
        request.features()
                .forEach(feature -> broker.addFeaturesBuilder()
                        .setName(feature.name())
                        .setMinLevel(feature.minSupportedVersion())
                        .setMaxLevel(feature.maxSupportedVersion()));
        if (request.previousBrokerEpoch() >= 0) {
            broker.setPreviousEpoch(request.previousBrokerEpoch());
        }
        return broker.setHost(broker.getListeners(0).getHost())
                .setPort(broker.getListeners(0).getPort());
    }

    public CompletableFuture<BrokerHeartbeatResponseData> heartbeat(BrokerHeartbeatRequestData request) {
        var heartbeat = Heartbeat.newBuilder()
                .setBrokerId(request.brokerId())
                .setBrokerEpoch(request.brokerEpoch())
                .setAppliedOffset(request.currentMetadataOffset())
                .setWantsFence(request.wantFence())
                .setWantsShutdown(request.wantShutDown())
                .addAllOfflineDirectories(Ids.toProto(request.offlineLogDirs()));
        return node.write(caller, Write.newBuilder().setHeartbeat(heartbeat)).thenApply(outcome -> {
            HeartbeatResult result = outcome.orThrow().getResult().getHeartbeat();
            return new BrokerHeartbeatResponseData()
                    .setIsCaughtUp(result.getCaughtUp())
                    .setIsFenced(result.getFenced())
                    .setShouldShutDown(result.getShouldShutDown());
        });
    }

    public CompletableFuture<AllocateProducerIdsResponseData> allocateProducerIds(
            AllocateProducerIdsRequestData request) {
        var allocation =
                AllocateProducerIds.newBuilder().setBrokerId(request.brokerId()).setBrokerEpoch(request.brokerEpoch());
        return node.write(caller, Write.newBuilder().setAllocateProducerIds(allocation))
                .thenApply(outcome -> {
                    ProducerIdsAllocated block = outcome.orThrow().getResult().getProducerIdsAllocated();
                    return new AllocateProducerIdsResponseData()
                            .setProducerIdStart(block.getFirst())
                            .setProducerIdLen(block.getCount());
                });
    }

    public CompletableFuture<UnregisterBrokerResponseData> unregister(UnregisterBrokerRequestData request) {
        return node.write(
                        caller,
                        Write.newBuilder()
                                .setUnregisterBroker(UnregisterBroker.newBuilder()
                                        .setBrokerId(request.brokerId())
                                        .setForce(true)))
                .thenApply(outcome -> new UnregisterBrokerResponseData()
                        .setErrorCode(outcome.code())
                        .setErrorMessage(outcome.message()));
    }
}
