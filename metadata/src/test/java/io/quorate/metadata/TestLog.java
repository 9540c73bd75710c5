package io.quorate.metadata;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.AclRecord;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.BrokerChangeRecord;
import io.quorate.proto.log.BrokerIds;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.FeatureLevelRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.PartitionRecord;
import io.quorate.proto.log.RegisterBrokerRecord;
import io.quorate.proto.log.RemoveAclRecord;
import io.quorate.proto.log.RemoveTopicRecord;
import io.quorate.proto.log.TopicRecord;
import io.quorate.proto.log.UnregisterBrokerRecord;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Builds images from records. A topic's id is given as a small number. */
final class TestLog {
    MetadataImage image = MetadataImage.EMPTY;

    /** Of the last batch. */
    List<Change> changes = List.of();

    MetadataDelta append(MetadataRecord... records) {
        return append(List.of(records));
    }

    MetadataDelta append(List<MetadataRecord> records) {
        Batch batch = Batch.newBuilder()
                .setBaseOffset(image.offset() + 1)
                .setTimestampMs(1_000 + image.offset())
                .addAllRecords(records)
                .build();
        MetadataImage before = image;
        image = image.apply(batch, 3);
        changes = Changes.of(before, batch, image);
        return MetadataDelta.of(before, batch, image);
    }

    /** Every partition is on brokers 1 and 2, and led by broker 1. */
    MetadataDelta create(String name, int id, int partitions) {
        return append(Stream.concat(
                        Stream.of(topic(name, id)),
                        IntStream.range(0, partitions).mapToObj(index -> record(partition(id, index, 1, 2))))
                .toList());
    }

    /** An image in which the brokers, the cluster's configs, and a topic's configs and partitions each pass 1 MiB. */
    static MetadataImage large() {
        TestLog log = new TestLog();
        String longValue = "\u20ac".repeat(32_767);
        log.append(IntStream.range(0, 1_500)
                .mapToObj(id -> record(registration(id, 0).setRack("\u20ac".repeat(255))))
                .toList());
        log.append(topic("wide", 1));
        for (int i = 0; i < 12; i++) {
            log.append(
                    config(ConfigResources.CLUSTER, "k" + i, longValue),
                    config(ConfigResources.topic("wide"), "k" + i, longValue));
        }
        log.append(IntStream.range(0, 10_000)
                .mapToObj(index -> record(partition(
                        1,
                        index,
                        IntStream.range(0, 30)
                                .map(i -> 1_000_000_000 + index % 4_000 + i)
                                .toArray())))
                .toList());
        log.create("narrow", 2, 1);
        return log.image;
    }

    static MetadataImage reloaded(MetadataImage image) {
        ImageLoader loader = new ImageLoader();
        ImageChunks.of(image).forEachRemaining(loader::add);
        return loader.finish();
    }

    static UUID id(int number) {
        return new UUID(1, number);
    }

    static Uuid wireId(int number) {
        return Uuids.toProto(id(number));
    }

    static MetadataRecord feature(String name, int level) {
        return MetadataRecord.newBuilder()
                .setFeatureLevel(FeatureLevelRecord.newBuilder().setName(name).setLevel(level))
                .build();
    }

    static RegisterBrokerRecord.Builder registration(int id, long epoch) {
        return RegisterBrokerRecord.newBuilder()
                .setBrokerId(id)
                .setBrokerEpoch(epoch)
                .setHost("host")
                .setPort(9092)
                .setFenced(true);
    }

    static BrokerChangeRecord.Builder brokerChange(int id, long epoch) {
        return BrokerChangeRecord.newBuilder().setBrokerId(id).setBrokerEpoch(epoch);
    }

    static MetadataRecord topic(String name, int id) {
        return MetadataRecord.newBuilder()
                .setTopic(TopicRecord.newBuilder().setName(name).setTopicId(wireId(id)))
                .build();
    }

    static MetadataRecord removal(int id) {
        return MetadataRecord.newBuilder()
                .setRemoveTopic(RemoveTopicRecord.newBuilder().setTopicId(wireId(id)))
                .build();
    }

    static PartitionRecord.Builder partition(int topicId, int index, int... replicas) {
        return PartitionRecord.newBuilder()
                .setTopicId(wireId(topicId))
                .setPartition(index)
                .addAllReplicas(Ints.asList(replicas))
                .addAllIsr(Ints.asList(replicas))
                .setLeader(replicas[0]);
    }

    static PartitionChangeRecord.Builder change(int topicId, int index) {
        return PartitionChangeRecord.newBuilder().setTopicId(wireId(topicId)).setPartition(index);
    }

    static BrokerIds brokerIds(int... ids) {
        return BrokerIds.newBuilder().addAllIds(Ints.asList(ids)).build();
    }

    /** A null value unsets the key. */
    static MetadataRecord config(ConfigResource resource, String key, String value) {
        ConfigRecord.Builder record =
                ConfigRecord.newBuilder().setResource(resource).setKey(key);
        return MetadataRecord.newBuilder()
                .setConfig(value == null ? record : record.setValue(value))
                .build();
    }

    /** Reads as in {@code ALLOW User:a * READ TOPIC LITERAL t}. */
    static Acl acl(String text) {
        List<String> words = Splitter.on(' ').splitToList(text);
        return Acl.newBuilder()
                .setPermission(Acl.Permission.valueOf(words.get(0)))
                .setPrincipal(words.get(1))
                .setHost(words.get(2))
                .setOperation(Acl.Operation.valueOf(words.get(3)))
                .setResourceType(Acl.ResourceType.valueOf(words.get(4)))
                .setPattern(Acl.Pattern.valueOf(words.get(5)))
                .setName(words.get(6))
                .build();
    }

    static MetadataRecord addAcl(int id, String text) {
        return MetadataRecord.newBuilder()
                .setAcl(AclRecord.newBuilder().setId(wireId(id)).setAcl(acl(text)))
                .build();
    }

    static MetadataRecord removeAcl(int id) {
        return MetadataRecord.newBuilder()
                .setRemoveAcl(RemoveAclRecord.newBuilder().setId(wireId(id)))
                .build();
    }

    static MetadataRecord unregistration(int id, long epoch) {
        return MetadataRecord.newBuilder()
                .setUnregisterBroker(
                        UnregisterBrokerRecord.newBuilder().setBrokerId(id).setBrokerEpoch(epoch))
                .build();
    }

    static MetadataRecord record(RegisterBrokerRecord.Builder record) {
        return MetadataRecord.newBuilder().setRegisterBroker(record).build();
    }

    static MetadataRecord record(BrokerChangeRecord.Builder record) {
        return MetadataRecord.newBuilder().setBrokerChange(record).build();
    }

    static MetadataRecord record(PartitionRecord.Builder record) {
        return MetadataRecord.newBuilder().setPartition(record).build();
    }

    static MetadataRecord record(PartitionChangeRecord.Builder record) {
        return MetadataRecord.newBuilder().setPartitionChange(record).build();
    }
}
