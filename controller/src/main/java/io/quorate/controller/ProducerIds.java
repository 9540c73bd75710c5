package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.AllocateProducerIds;
import io.quorate.proto.api.ProducerIdsAllocated;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.ProducerIdsRecord;

/** Gives Kafka's brokers blocks of producer ids, none of them twice. */
final class ProducerIds {
    private static final int BLOCK = 1_000;

    private ProducerIds() {}

    static Decision allocate(MetadataImage tip, AllocateProducerIds request) {
        Broker broker = Registrations.sender(tip, request.getBrokerId(), request.getBrokerEpoch());
        long first = tip.standing().producerIds().getNextProducerId();
        Records records = new Records();
        records.add(MetadataRecord.newBuilder()
                .setProducerIds(ProducerIdsRecord.newBuilder()
                        .setBrokerId(broker.id())
                        .setBrokerEpoch(broker.epoch())
                        .setNextProducerId(first + BLOCK)));
        return records.decision(
                Cause.PRODUCER_IDS_ALLOCATED,
                WriteResult.newBuilder()
                        .setProducerIdsAllocated(ProducerIdsAllocated.newBuilder()
                                .setFirst(first)
                                .setCount(BLOCK))
                        .build());
    }
}
