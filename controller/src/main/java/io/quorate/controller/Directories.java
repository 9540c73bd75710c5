package io.quorate.controller;

import static com.google.common.collect.ImmutableList.toImmutableList;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.DirectoryIds;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Brokers' log directories: which may be registered, which have failed, and which hold a replica. */
final class Directories {
    /** Kafka's mark for a replica whose place is not known. */
    private static final UUID UNASSIGNED = new UUID(0, 1);

    /** Kafka's mark for a replica whose directory is gone. */
    private static final UUID LOST = new UUID(0, 2);

    private static final int RESERVED_IDS = 100;

    private Directories() {}

    static List<UUID> read(List<Uuid> ids) {
        Limits.require(
                "The broker names", ids.size(), "log directories", Limits.MAX_DIRECTORIES_PER_BROKER, "Use fewer.");
        return Uuids.fromProtos(ids);
    }

    static void requireOwn(MetadataImage tip, int brokerId, List<UUID> directories) {
        Set<UUID> claimed = new HashSet<>();
        for (UUID directory : directories) {
            if (isReserved(directory) || !claimed.add(directory)) {
                throw notOwn(directory, "is reserved or repeated");
            }
        }
        for (Broker other : tip.brokers()) {
            for (UUID directory : other.logDirectories()) {
                if (other.id() != brokerId && claimed.contains(directory)) {
                    throw notOwn(directory, "belongs to broker " + other.id());
                }
            }
        }
    }

    private static Refusal notOwn(UUID directory, String fault) {
        return new Refusal(
                Reason.INVALID_REGISTRATION,
                "Log directory id " + Uuids.toText(directory) + " " + fault
                        + ". Give each directory a random id of its own.");
    }

    private static boolean isReserved(UUID id) {
        return id.getMostSignificantBits() == 0 && Long.compareUnsigned(id.getLeastSignificantBits(), RESERVED_IDS) < 0;
    }

    /** The broker's directories, less those that the heartbeat reports as failed. */
    static List<UUID> working(Broker broker, Heartbeat heartbeat) {
        List<UUID> offline = read(heartbeat.getOfflineDirectoriesList());
        return broker.logDirectories().stream()
                .filter(id -> !offline.contains(id))
                .toList();
    }

    /** True too if it is not known where the broker keeps its replica. */
    static boolean isOnline(Partition partition, Broker broker) {
        UUID directory = of(partition, broker.id());
        return isReserved(directory)
                ? !directory.equals(LOST)
                : broker.logDirectories().isEmpty() || broker.logDirectories().contains(directory);
    }

    /** For a new partition: each broker's only directory, or none at all unless the brokers tell theirs apart. */
    static List<Uuid> initial(MetadataImage tip, ImmutableIntArray replicas) {
        return BrokerKinds.isOfKafka(tip)
                ? replicas.stream()
                        .mapToObj(id -> Uuids.toProto(onlyOne(tip, id)))
                        .toList()
                : List.of();
    }

    /** A broker with several chooses for itself, and then says which. */
    private static UUID onlyOne(MetadataImage tip, int brokerId) {
        Broker broker = tip.broker(brokerId);
        return broker != null && broker.logDirectories().size() == 1
                ? broker.logDirectories().get(0)
                : UNASSIGNED;
    }

    /** The partition's directories, in the order of its new replicas. */
    static DirectoryIds realigned(MetadataImage tip, Partition partition, ImmutableIntArray replicas) {
        DirectoryIds.Builder directories = DirectoryIds.newBuilder();
        replicas.forEach(id -> directories.addIds(
                Uuids.toProto(partition.replicas().contains(id) ? of(partition, id) : onlyOne(tip, id))));
        return directories.build();
    }

    /** The partition with that broker's replica in another directory. */
    static Partition moving(Partition partition, int brokerId, UUID directory) {
        ImmutableList<UUID> directories = partition.replicas().stream()
                .mapToObj(id -> id == brokerId ? directory : of(partition, id))
                .collect(toImmutableList());
        return new Partition(
                partition.replicas(),
                partition.isr(),
                directories,
                partition.leader(),
                partition.leaderEpoch(),
                partition.partitionEpoch(),
                partition.unsettled());
    }

    private static UUID of(Partition partition, int brokerId) {
        int position =
                partition.directories().isEmpty() ? -1 : partition.replicas().indexOf(brokerId);
        return position < 0 ? UNASSIGNED : partition.directories().get(position);
    }
}
