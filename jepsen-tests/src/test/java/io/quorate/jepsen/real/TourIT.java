package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.protobuf.Struct;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.BrokerList;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.TopicDescriptions;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.TopicList;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a new user does first, on {@code quorate dev}. */
class TourIT {
    @TempDir
    Path directory;

    private final int port = Ports.range(203);

    @Test
    void devRunsAClusterThatOutlivesANodeAndStopsWhole() {
        try (var dev = new Command(directory, List.of("dev", "--port", Integer.toString(port)))) {
            eventually(() -> assertThat(dev.stdout()).as(dev.stderr()).contains("ready", "Ctrl-C"));
            List<ProcessHandle> nodes = dev.children();
            assertThat(nodes).hasSize(6);

            assertThat(ask("quorum status --json")
                            .json(QuorumStatus.getDefaultInstance())
                            .getMembersList())
                    .hasSize(3);
            assertThat(ask("broker list --json")
                            .json(BrokerList.getDefaultInstance())
                            .getBrokersList())
                    .hasSize(3)
                    .allMatch(broker -> broker.getState() == BrokerInfo.State.ACTIVE);
            ask("topic create orders --partitions 12 --config retention.ms=1000")
                    .succeeds();
            ask("config set topic orders segment.ms=5 app.owner=shop").succeeds();
            ask("config unset topic orders retention.ms").succeeds();
            TopicInfo orders = ask("topic describe orders --json")
                    .json(TopicDescriptions.getDefaultInstance())
                    .getTopics(0);
            assertThat(orders.getConfigsMap()).isEqualTo(Map.of("segment.ms", "5", "app.owner", "shop"));
            assertThat(orders.getPartitionsList()).hasSize(12).allMatch(partition -> partition.getIsrCount() == 3);
            assertThat(number("route orders user-42 --json", "partition")).isEqualTo(4);

            int leader = orders.getPartitions(4).getLeader();
            nodes.stream()
                    .filter(node -> node.info().commandLine().orElseThrow().contains("broker --id " + leader))
                    .findAny()
                    .orElseThrow()
                    .destroyForcibly();
            String survivor = "127.0.0.1:" + (port + 100 + leader % 3);
            eventually(() -> assertThat(number("route orders user-42 --json --broker " + survivor, "leader"))
                    .isNotEqualTo(leader));

            Configs before = ask("config get cluster --json").json(Configs.getDefaultInstance());
            assertThat(number("bench writes --warmup 0s --duration 3s --in-flight 4 --json", "opsPerSecond"))
                    .isPositive();
            assertThat(number("bench reads --warmup 0s --duration 3s --in-flight 4 --json", "opsPerSecond"))
                    .isPositive();
            assertThat(ask("config get cluster --json")
                            .json(Configs.getDefaultInstance())
                            .getConfigsMap())
                    .isEqualTo(before.getConfigsMap());
            ask("topic delete orders --yes").succeeds();
            assertThat(ask("topic list --json")
                            .json(TopicList.getDefaultInstance())
                            .getTopicsList())
                    .isEmpty();

            dev.signal("TERM");
            dev.succeeds();
            assertThat(nodes).noneMatch(ProcessHandle::isAlive);
        }
    }

    private double number(String words, String field) {
        return ask(words)
                .json(Struct.getDefaultInstance())
                .getFieldsOrThrow(field)
                .getNumberValue();
    }

    private Command ask(String words) {
        return new Command(directory, Splitter.on(' ').splitToList(words + " --quorum 127.0.0.1:" + port));
    }
}
