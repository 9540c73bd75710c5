package io.quorate.jepsen.real;

import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.PartitionInfo;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A test on real processes. If it fails, their output stays in the directory that JUnit names. */
abstract class ClusterTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path directory;

    Cluster cluster;

    void start(int controllers, String... options) {
        cluster = new Cluster(directory, controllers, options);
        cluster.startControllers();
    }

    @AfterEach
    void killAll() {
        if (cluster != null) {
            cluster.close();
        }
    }

    static Stream<PartitionInfo> partitions(ClusterMetadata metadata) {
        return metadata.getTopicsList().stream().flatMap(topic -> topic.getPartitionsList().stream());
    }

    static boolean isFullyInSync(ClusterMetadata metadata) {
        return partitions(metadata)
                .allMatch(partition ->
                        partition.getLeader() >= 0 && partition.getIsrCount() == partition.getReplicasCount());
    }

    static boolean hasReplaced(ClusterMetadata metadata, int brokerId) {
        return partitions(metadata)
                .allMatch(partition -> partition.getIsrList().contains(partition.getLeader())
                        && !partition.getIsrList().contains(brokerId));
    }
}
