package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.Freshness;
import io.quorate.proto.api.TopicInfo;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Tests on real processes that share one cluster. Each uses names of its own, so their order does not matter. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedClusterTest {
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    static Path directory;

    Cluster cluster;

    @AfterAll
    void killAll() {
        cluster.close();
    }

    TopicInfo topic(String name) {
        return cluster.admin
                .describeTopics(List.of(name), Freshness.LINEARIZABLE)
                .getTopics(0);
    }

    void changesNothing(Runnable calls) {
        long offset = cluster.status().getOffset();
        calls.run();
        assertThat(cluster.status().getOffset()).as("the log's last offset").isEqualTo(offset);
    }
}
