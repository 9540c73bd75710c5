package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.client.routing.core.fetch.MetadataFetch;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;
import io.quorate.transport.Address;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A broker's metadata service. */
class BrokerMetadataTest {
    private final HostedCluster cluster = new HostedCluster();
    private final List<MetadataReply> replies = new ArrayList<>();

    @BeforeEach
    void createTopic() {
        cluster.create("orders", 1, 1);
    }

    @Test
    void anUnknownTopicFailsTheRequestUnlessItIsToBeSkipped() {
        var request = MetadataRequest.newBuilder().addTopics("missing");
        assertThat(answerTo(request).getFailure().getReason()).isEqualTo(Reason.UNKNOWN_TOPIC_OR_PARTITION);

        MetadataReply none = answerTo(request.setSkipUnknown(true));
        assertThat(none.getMetadata().getTopicsList()).isEmpty();
        assertThat(none.getMetadata().getBrokersList()).hasSize(3);
        assertThat(none.getMetadata().getOffset()).isEqualTo(cluster.image().offset());

        assertThat(answerTo(request.addTopics("orders")).getMetadata().getTopicsList())
                .extracting(TopicInfo::getName)
                .containsExactly("orders");
    }

    @Test
    void waitsForAnOffsetButNotForEver() {
        ask(atLeast(cluster.image().offset() + 1).addTopics("later"));
        cluster.settle();
        assertThat(replies).isEmpty();
        cluster.create("later", 1, 2);
        assertThat(replies.remove(0).getMetadata().getTopicsCount()).isEqualTo(1);

        assertThat(answerTo(atLeast(1_000_000)).getFailure().getMessage())
                .contains("has reached offset", "not 1000000");
    }

    @Test
    void turnsAwayWaitersPastTheLimitAndStillAnswersOthers() {
        for (int i = 0; i < 1030; i++) {
            ask(atLeast(1_000_000));
        }
        cluster.settle();
        assertThat(replies).hasSize(6).allMatch(reply -> reply.getFailure().getReason() == Reason.BUSY);
        assertThat(answerTo(atLeast(cluster.image().offset())).hasMetadata()).isTrue();
    }

    private static MetadataRequest.Builder atLeast(long offset) {
        return MetadataRequest.newBuilder().setAtLeast(offset);
    }

    private void ask(MetadataRequest.Builder request) {
        new MetadataFetch(cluster.client, new Address("broker1", 1), 20_000, replies::add).send(request.build());
    }

    private MetadataReply answerTo(MetadataRequest.Builder request) {
        replies.clear();
        ask(request);
        cluster.until(() -> !replies.isEmpty());
        return replies.remove(0);
    }
}
