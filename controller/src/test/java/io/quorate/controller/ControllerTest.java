package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import org.junit.jupiter.api.Test;

class ControllerTest {
    private final Cluster cluster = new Cluster();

    @Test
    void theFirstLeaderWritesTheFeatureLevelsAndNoLaterOneDoes() {
        cluster.failOver();

        assertThat(cluster.settle()).isEmpty();
        assertThat(cluster.log).extracting(Batch::getCause).containsExactly(Cause.CLUSTER_FOUNDED);
        assertThat(cluster.log.get(0).getRecords(0).getFeatureLevel().getName()).isEqualTo("metadata.version");
        assertThat(cluster.tip.features())
                .containsEntry("metadata.version", 33)
                .containsEntry("quorate.version", 1)
                .doesNotContainKey("eligible.leader.replicas.version");
    }

    @Test
    void anEmptyWriteOfAnyKindIsRefused() {
        assertRefused(cluster.write(Write.newBuilder()), Reason.INVALID_REQUEST);
        for (var kind : Write.getDescriptor().getOneofs().get(0).getFields()) {
            Write.Builder write = Write.newBuilder();
            write.setField(kind, write.newBuilderForField(kind).build());
            assertThat(cluster.write(write)).as(kind.getName()).isInstanceOf(Decision.Refuse.class);
        }
    }
}
