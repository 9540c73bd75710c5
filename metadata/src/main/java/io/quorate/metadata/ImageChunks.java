package io.quorate.metadata;

import com.google.common.collect.Iterables;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.log.AclRecord;
import io.quorate.proto.log.BrokerIds;
import io.quorate.proto.log.ConfigEntry;
import io.quorate.proto.log.ConfigSlice;
import io.quorate.proto.log.DirectoryIds;
import io.quorate.proto.log.FeatureLevelRecord;
import io.quorate.proto.log.ImageChunk;
import io.quorate.proto.log.ImagePosition;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.TopicSlice;
import io.quorate.proto.log.UnsettledPartition;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;

/** Writes an image as a snapshot, which {@link ImageLoader} reads. */
public final class ImageChunks {
    private ImageChunks() {}

    /** At least one chunk, each of at most 1 MiB and built when it is asked for. Equal images give equal chunks. */
    public static Iterator<ImageChunk> of(MetadataImage image) {
        Iterable<Consumer<Chunk>> brokerConfigs = Iterables.concat(Iterables.transform(
                image.brokerConfigs.keySet(), id -> configItems(ConfigResources.broker(id), image.brokerConfigs(id))));
        Iterable<Consumer<Chunk>> content = Iterables.concat(List.<Iterable<Consumer<Chunk>>>of(
                Part.items(image.features().entrySet(), Chunk::addFeature),
                Part.items(image.brokers(), Chunk::addBroker),
                configItems(ConfigResources.CLUSTER, image.clusterConfigs()),
                brokerConfigs,
                TopicsPart.topicItems(image.topics()),
                Part.items(image.acls().ids().entrySet(), Chunk::addAcl),
                Part.items(image.standing().all(), Chunk::addStanding)));
        return Part.pack(index -> new Chunk(index, image), content);
    }

    private static Iterable<Consumer<Chunk>> configItems(ConfigResource resource, Map<String, String> configs) {
        return Part.items(configs.entrySet(), (chunk, config) -> chunk.addConfig(resource, config));
    }

    private static final class Chunk extends TopicsPart<ImageChunk> {
        /** The most that one partition takes in the six columns. */
        private static final int PARTITION_BYTES = 3 * 5 + 3 * 3;

        private final ImageChunk.Builder chunk = ImageChunk.newBuilder();
        private final Map<ImmutableIntArray, Integer> brokerLists = new HashMap<>();
        private final Map<List<UUID>, Integer> directoryLists = new HashMap<>();
        private ConfigSlice.Builder configs = ConfigSlice.newBuilder();
        private TopicSlice.Builder topic = TopicSlice.newBuilder();

        Chunk(int index, MetadataImage image) {
            chunk.setIndex(index);
            if (index == 0) {
                chunk.setPosition(ImagePosition.newBuilder()
                        .setOffset(image.offset())
                        .setTerm(image.term())
                        .setTimestampMs(image.timestampMs()));
                if (image.configSweepAt() >= 0) {
                    chunk.setConfigSweepAt(image.configSweepAt());
                }
            }
        }

        void addFeature(Map.Entry<String, Integer> feature) {
            chunk.addFeatures(counted(FeatureLevelRecord.newBuilder()
                    .setName(feature.getKey())
                    .setLevel(feature.getValue())
                    .build()));
        }

        void addBroker(Broker broker) {
            chunk.addBrokers(counted(broker.state()));
        }

        void addAcl(Map.Entry<Acl, UUID> acl) {
            chunk.addAcls(counted(AclRecord.newBuilder()
                    .setId(Uuids.toProto(acl.getValue()))
                    .setAcl(acl.getKey())
                    .build()));
        }

        void addStanding(MetadataRecord record) {
            chunk.addStanding(counted(record));
        }

        void addConfig(ConfigResource resource, Map.Entry<String, String> config) {
            if (!configs.getResource().equals(resource)) {
                configs = chunk.addConfigsBuilder().setResource(counted(resource));
            }
            configs.addEntries(entryFor(config));
        }

        @Override
        void beginTopic(Topic next) {
            topic = chunk.addTopicsBuilder()
                    .setName(next.name())
                    .setTopicId(Uuids.toProto(next.id()))
                    .setProtected(next.isProtected())
                    .setChangedAt(next.changedAt());
        }

        @Override
        void addTopicConfig(Map.Entry<String, String> config) {
            topic.addConfigs(entryFor(config));
        }

        @Override
        void addPartition(int index, Partition partition) {
            count(PARTITION_BYTES);
            if (!partition.unsettled().equals(Partition.Unsettled.NONE)) {
                topic.addUnsettled(counted(UnsettledPartition.newBuilder()
                        .setRow(topic.getLeadersCount())
                        .setEligible(positionOf(partition.eligible()))
                        .setAdding(positionOf(partition.adding()))
                        .setRemoving(positionOf(partition.removing()))
                        .setLastLeader(partition.lastLeader())
                        .setRecovering(partition.recovering())
                        .build()));
            }
            topic.addLeaders(partition.leader())
                    .addLeaderEpochs(partition.leaderEpoch())
                    .addPartitionEpochs(partition.partitionEpoch())
                    .addReplicas(positionOf(partition.replicas()))
                    .addIsrs(positionOf(partition.isr()))
                    .addDirectories(directoryLists.computeIfAbsent(partition.directories(), this::addDirectoryList));
        }

        @Override
        ImageChunk build(boolean last) {
            return chunk.setLast(last).build();
        }

        private int positionOf(ImmutableIntArray ids) {
            return brokerLists.computeIfAbsent(ids, this::addBrokerList);
        }

        private int addBrokerList(ImmutableIntArray ids) {
            chunk.addBrokerLists(
                    counted(BrokerIds.newBuilder().addAllIds(ids.asList()).build()));
            return chunk.getBrokerListsCount() - 1;
        }

        private int addDirectoryList(List<UUID> ids) {
            chunk.addDirectoryLists(counted(
                    DirectoryIds.newBuilder().addAllIds(Uuids.toProtos(ids)).build()));
            return chunk.getDirectoryListsCount() - 1;
        }

        private ConfigEntry entryFor(Map.Entry<String, String> config) {
            return counted(ConfigEntry.newBuilder()
                    .setKey(config.getKey())
                    .setValue(config.getValue())
                    .build());
        }
    }
}
