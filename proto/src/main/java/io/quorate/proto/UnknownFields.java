package io.quorate.proto;

import com.google.protobuf.Message;
import io.quorate.proto.api.Write;

/** Finds what a newer client has asked for and this version does not know. To ignore it could make a write unsafe. */
public final class UnknownFields {
    private UnknownFields() {}

    public static boolean in(Message message) {
        return message.getUnknownFields().getSerializedSize() > 0;
    }

    /** In the write itself or in its change. */
    public static boolean inWrite(Write write) {
        return in(write) || in(changeOf(write));
    }

    /** Protobuf's reflection would do, but its first use holds up a new leader's first write. */
    private static Message changeOf(Write write) {
        return switch (write.getChangeCase()) {
            case CREATE_TOPIC -> write.getCreateTopic();
            case DELETE_TOPIC -> write.getDeleteTopic();
            case ALTER_CONFIGS -> write.getAlterConfigs();
            case REGISTER_BROKER -> write.getRegisterBroker();
            case HEARTBEAT -> write.getHeartbeat();
            case ALTER_ISR -> write.getAlterIsr();
            case ADD_PARTITIONS -> write.getAddPartitions();
            case REASSIGN_PARTITION -> write.getReassignPartition();
            case ELECT_LEADERS -> write.getElectLeaders();
            case UNREGISTER_BROKER -> write.getUnregisterBroker();
            case ADD_ACLS -> write.getAddAcls();
            case REMOVE_ACLS -> write.getRemoveAcls();
            case ALLOCATE_PRODUCER_IDS -> write.getAllocateProducerIds();
            case ASSIGN_DIRECTORIES -> write.getAssignDirectories();
            case ALTER_QUOTAS -> write.getAlterQuotas();
            case ALTER_CREDENTIAL -> write.getAlterCredential();
            case UPDATE_FEATURES -> write.getUpdateFeatures();
            case CORDON_BROKER -> write.getCordonBroker();
            case PROTECT_TOPIC -> write.getProtectTopic();
            case START_PLAN -> write.getStartPlan();
            case CANCEL_PLAN -> write.getCancelPlan();
            case CHANGE_NOT_SET -> write;
        };
    }
}
