package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.CordonBroker;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.ProtectTopic;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PlanRecord;
import io.quorate.proto.log.ProtectionRecord;
import java.util.UUID;

/** Cordons brokers and protects topics. */
final class Guards {
    private Guards() {}

    static Decision cordon(MetadataImage tip, CordonBroker request) {
        Broker broker = Lookups.broker(tip, request.getBrokerId());
        PlanRecord plan = tip.standing().plan();
        if (!request.getCordoned()
                && tip.standing().planProgress().getState() == PlanStatus.State.RUNNING
                && plan.getPlan().getGoal().getDrainList().contains(broker.id())) {
            throw new Refusal(
                    Reason.PLAN_UNDER_WAY, "Broker " + broker.id() + " is being drained. Cancel the plan first.");
        }
        Records records = new Records();
        cordon(broker, request.getCordoned(), records);
        return records.decision(Cause.CORDON_CHANGED, WriteResult.getDefaultInstance());
    }

    static void cordon(Broker broker, boolean cordoned, Records records) {
        if (broker.cordoned() != cordoned) {
            records.add(MetadataRecord.newBuilder()
                    .setBrokerChange(BrokerMove.changeOf(broker).setCordoned(cordoned)));
        }
    }

    static Decision protect(MetadataImage tip, ProtectTopic request) {
        Topic topic = Lookups.topic(tip, request.getTopic());
        Records records = new Records();
        if (topic.isProtected() != request.getProtected()) {
            records.add(protection(topic.id(), request.getProtected()));
        }
        return records.decision(Cause.PROTECTION_CHANGED, WriteResult.getDefaultInstance());
    }

    static MetadataRecord.Builder protection(UUID topicId, boolean on) {
        return MetadataRecord.newBuilder()
                .setProtection(ProtectionRecord.newBuilder()
                        .setTopicId(Uuids.toProto(topicId))
                        .setProtected(on));
    }
}
