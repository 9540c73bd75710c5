package io.quorate.kafka.log;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.quorate.controller.KafkaFeature;
import io.quorate.kafka.node.Ids;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.log.MetadataRecord;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.common.message.SnapshotFooterRecord;
import org.apache.kafka.common.message.SnapshotHeaderRecord;
import org.apache.kafka.server.common.ApiMessageAndVersion;

/** An image as the records of one of Kafka's snapshots, made as they are asked for. */
final class ImageRecords {
    private ImageRecords() {}

    static Iterator<ApiMessageAndVersion> of(MetadataImage image) {
        return Iterables.concat(List.of(
                        List.of(KafkaRecords.of(
                                new SnapshotHeaderRecord().setLastContainedLogTimestamp(image.timestampMs()), 0)),
                        features(image, Stream.of(KafkaFeature.KRAFT)),
                        standing(image, MetadataRecord::hasKafkaVoters),
                        features(
                                image,
                                Stream.of(KafkaFeature.values()).filter(feature -> feature != KafkaFeature.KRAFT)),
                        Lists.transform(image.brokers(), broker -> BrokerRecords.registration(broker.registration())),
                        configs(ConfigResources.CLUSTER, image.clusterConfigs()),
                        FluentIterable.from(image.configuredBrokers())
                                .transformAndConcat(id -> configs(ConfigResources.broker(id), image.brokerConfigs(id))),
                        FluentIterable.from(image.topics()).transformAndConcat(ImageRecords::topic),
                        Iterables.transform(
                                image.acls().ids().entrySet(),
                                acl -> KafkaRecords.acl(Ids.toKafka(acl.getValue()), acl.getKey())),
                        standing(
                                image,
                                record -> !record.hasKafkaVoters()
                                        && !record.hasPlan()
                                        && !record.hasPlanProgress()
                                        && !record.hasMove()),
                        List.of(KafkaRecords.of(new SnapshotFooterRecord(), 0))))
                .iterator();
    }

    private static List<ApiMessageAndVersion> features(MetadataImage image, Stream<KafkaFeature> features) {
        return features.filter(feature -> feature.levelIn(image) > 0)
                .map(feature -> KafkaRecords.feature(feature.featureName(), feature.levelIn(image)))
                .toList();
    }

    private static Iterable<ApiMessageAndVersion> standing(MetadataImage image, Predicate<MetadataRecord> wanted) {
        return FluentIterable.from(image.standing().all()).filter(wanted::test).transform(KafkaRecords::of);
    }

    private static Iterable<ApiMessageAndVersion> topic(Topic topic) {
        return Iterables.concat(
                List.of(KafkaRecords.topic(topic.name(), Ids.toKafka(topic.id()))),
                configs(ConfigResources.topic(topic.name()), topic.configs()),
                Iterables.transform(
                        ContiguousSet.closedOpen(0, topic.partitionCount()),
                        index -> PartitionRecords.whole(topic, index)));
    }

    private static Iterable<ApiMessageAndVersion> configs(ConfigResource resource, Map<String, String> configs) {
        return Iterables.transform(
                configs.entrySet(), config -> KafkaRecords.config(resource, config.getKey(), config.getValue()));
    }
}
