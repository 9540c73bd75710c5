package io.quorate.kafka.log;

import com.google.common.base.VerifyException;
import io.quorate.controller.KafkaFeature;
import io.quorate.kafka.node.Ids;
import io.quorate.kafka.node.Resources;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.log.CredentialRecord;
import io.quorate.proto.log.KafkaVotersRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.QuotaRecord;
import io.quorate.transport.Address;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.KRaftVersionRecord;
import org.apache.kafka.common.message.VotersRecord;
import org.apache.kafka.common.metadata.AccessControlEntryRecord;
import org.apache.kafka.common.metadata.ClientQuotaRecord;
import org.apache.kafka.common.metadata.ConfigRecord;
import org.apache.kafka.common.metadata.FeatureLevelRecord;
import org.apache.kafka.common.metadata.NoOpRecord;
import org.apache.kafka.common.metadata.ProducerIdsRecord;
import org.apache.kafka.common.metadata.RemoveAccessControlEntryRecord;
import org.apache.kafka.common.metadata.RemoveTopicRecord;
import org.apache.kafka.common.metadata.RemoveUserScramCredentialRecord;
import org.apache.kafka.common.metadata.TopicRecord;
import org.apache.kafka.common.metadata.UnregisterBrokerRecord;
import org.apache.kafka.common.metadata.UserScramCredentialRecord;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.server.common.ApiMessageAndVersion;
import org.jspecify.annotations.Nullable;

/** Each record of the log as exactly one of Kafka's, so that offsets agree. The versions are those that Kafka 4.0 reads. */
final class KafkaRecords {
    private static final ApiMessageAndVersion NO_OP = of(new NoOpRecord(), 0);

    private KafkaRecords() {}

    static ApiMessageAndVersion of(ApiMessage record, int version) {
        return new ApiMessageAndVersion(record, (short) version);
    }

    static ApiMessageAndVersion of(MetadataRecord record) {
        return switch (record.getRecordCase()) {
            case NO_OP, MARKER, CONFIG_SWEEP, PROTECTION, PLAN, PLAN_PROGRESS, MOVE -> NO_OP;
            case FEATURE_LEVEL ->
                feature(
                        record.getFeatureLevel().getName(),
                        record.getFeatureLevel().getLevel());
            case REGISTER_BROKER -> BrokerRecords.registration(record.getRegisterBroker());
            case BROKER_CHANGE -> BrokerRecords.change(record.getBrokerChange()).orElse(NO_OP);
            case UNREGISTER_BROKER ->
                of(
                        new UnregisterBrokerRecord()
                                .setBrokerId(record.getUnregisterBroker().getBrokerId())
                                .setBrokerEpoch(record.getUnregisterBroker().getBrokerEpoch()),
                        0);
            case TOPIC ->
                topic(record.getTopic().getName(), Ids.toKafka(record.getTopic().getTopicId()));
            case PARTITION -> PartitionRecords.added(record.getPartition());
            case PARTITION_CHANGE -> PartitionRecords.change(record.getPartitionChange());
            case REMOVE_TOPIC ->
                of(
                        new RemoveTopicRecord()
                                .setTopicId(Ids.toKafka(record.getRemoveTopic().getTopicId())),
                        0);
            case CONFIG ->
                config(
                        record.getConfig().getResource(),
                        record.getConfig().getKey(),
                        record.getConfig().hasValue() ? record.getConfig().getValue() : null);
            case ACL ->
                acl(Ids.toKafka(record.getAcl().getId()), record.getAcl().getAcl());
            case REMOVE_ACL ->
                of(
                        new RemoveAccessControlEntryRecord()
                                .setId(Ids.toKafka(record.getRemoveAcl().getId())),
                        0);
            case PRODUCER_IDS ->
                of(
                        new ProducerIdsRecord()
                                .setBrokerId(record.getProducerIds().getBrokerId())
                                .setBrokerEpoch(record.getProducerIds().getBrokerEpoch())
                                .setNextProducerId(record.getProducerIds().getNextProducerId()),
                        0);
            case QUOTA -> quota(record.getQuota());
            case CREDENTIAL -> credential(record.getCredential());
            case KAFKA_VOTERS -> voters(record.getKafkaVoters());
            case RECORD_NOT_SET -> throw new VerifyException("the node has replayed a record that it does not know");
        };
    }

    static ApiMessageAndVersion feature(String name, int level) {
        KafkaFeature feature = KafkaFeature.named(name);
        if (feature == KafkaFeature.KRAFT) {
            return of(new KRaftVersionRecord().setKRaftVersion((short) level), 0);
        }
        return feature == null
                ? NO_OP
                : of(new FeatureLevelRecord().setName(name).setFeatureLevel((short) level), 0);
    }

    static ApiMessageAndVersion topic(String name, Uuid id) {
        return of(new TopicRecord().setName(name).setTopicId(id), 0);
    }

    static ApiMessageAndVersion config(ConfigResource resource, String key, @Nullable String value) {
        return of(
                new ConfigRecord()
                        .setResourceType(Resources.typeOf(resource))
                        .setResourceName(resource.getName())
                        .setName(key)
                        .setValue(value),
                0);
    }

    static ApiMessageAndVersion acl(Uuid id, Acl acl) {
        return of(
                new AccessControlEntryRecord()
                        .setId(id)
                        .setResourceType((byte) acl.getResourceTypeValue())
                        .setResourceName(acl.getName())
                        .setPatternType((byte) acl.getPatternValue())
                        .setPrincipal(acl.getPrincipal())
                        .setHost(acl.getHost())
                        .setOperation((byte) acl.getOperationValue())
                        .setPermissionType((byte) acl.getPermissionValue()),
                0);
    }

    private static ApiMessageAndVersion quota(QuotaRecord quota) {
        List<ClientQuotaRecord.EntityData> entity = quota.getEntityList().stream()
                .map(part -> new ClientQuotaRecord.EntityData()
                        .setEntityType(part.getType())
                        .setEntityName(part.hasName() ? part.getName() : null))
                .toList();
        return of(
                new ClientQuotaRecord()
                        .setEntity(entity)
                        .setKey(quota.getKey())
                        .setValue(quota.getValue())
                        .setRemove(!quota.hasValue()),
                0);
    }

    private static ApiMessageAndVersion credential(CredentialRecord credential) {
        byte mechanism = (byte) credential.getMechanism();
        if (!credential.hasKeys()) {
            return of(
                    new RemoveUserScramCredentialRecord()
                            .setName(credential.getUser())
                            .setMechanism(mechanism),
                    0);
        }
        CredentialRecord.Keys keys = credential.getKeys();
        return of(
                new UserScramCredentialRecord()
                        .setName(credential.getUser())
                        .setMechanism(mechanism)
                        .setIterations(keys.getIterations())
                        .setSalt(keys.getSalt().toByteArray())
                        .setStoredKey(keys.getStoredKey().toByteArray())
                        .setServerKey(keys.getServerKey().toByteArray()),
                0);
    }

    static ApiMessageAndVersion voters(KafkaVotersRecord record) {
        var voters = new VotersRecord();
        for (KafkaVotersRecord.Voter voter : record.getVotersList()) {
            Address address = Address.parse(voter.getAddress());
            var listed = new VotersRecord.Voter()
                    .setVoterId(voter.getId())
                    .setVoterDirectoryId(Ids.directoryOfVoter(voter.getId()))
                    .setKRaftVersionFeature(new VotersRecord.KRaftVersionFeature()
                            .setMaxSupportedVersion((short) KafkaFeature.KRAFT.highest()));
            listed.endpoints()
                    .add(new VotersRecord.Endpoint()
                            .setName(record.getListenerName())
                            .setHost(address.host())
                            .setPort(address.port()));
            voters.voters().add(listed);
        }
        return of(voters, 0);
    }
}
