package io.quorate.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.metadata.Uuids;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.TopicInfo;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartitionerTest {
    @ParameterizedTest
    @CsvSource({
        "'', 275646681, 9",
        "a, -1563381124, 4",
        "ab, 316155434, 2",
        "abcd, -1323649548, 8",
        "user-42, 1459644460, 4",
        "héllo€, 1300814132, 8"
    })
    void agreesWithKafka(String key, int hash, int partitionOfTwelve) {
        assertThat(Partitioner.murmur2(key.getBytes(UTF_8))).isEqualTo(hash);
        assertThat(Partitioner.partition(key.getBytes(UTF_8), 12)).isEqualTo(partitionOfTwelve);
    }

    @Test
    void aRouteNamesTheLeaderOrSaysThatThereIsNone() {
        var metadata = ClusterMetadata.newBuilder()
                .addBrokers(BrokerInfo.newBuilder().setId(7).setAddress("seven:1"));
        var id = new UUID(1, 2);
        TopicInfo.Builder topic = metadata.addTopicsBuilder().setName("orders").setId(Uuids.toText(id));
        IntStream.range(0, 12)
                .forEach(index -> topic.addPartitionsBuilder().setIndex(index).setLeader(index == 4 ? 7 : -1));

        assertThat(Route.of(metadata.build(), "orders", "a".getBytes(UTF_8)))
                .isEqualTo(new Route(id, 4, 7, 0, "seven:1"));
        assertThatThrownBy(() -> Route.of(metadata.build(), "orders", "ab".getBytes(UTF_8)))
                .hasMessageStartingWith("Partition 2 of 'orders' has no leader");
    }
}
