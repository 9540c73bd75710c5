package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.entry;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnknownFieldSet;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.RemoveAcls;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import java.util.List;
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
                .containsEntry("metadata.version", 25)
                .containsEntry("quorate.version", 1)
                .containsEntry("eligible.leader.replicas.version", 1);
        assertThat(cluster.tip.clusterConfigs()).containsExactly(entry("min.insync.replicas", "1"));
    }

    @Test
    void anEmptyWriteOfAnyKindChangesNothing() {
        assertRefused(cluster.write(Write.newBuilder()), Reason.INVALID_REQUEST);
        for (var kind : Write.getDescriptor().getOneofs().get(0).getFields()) {
            Write.Builder write = Write.newBuilder();
            write.setField(kind, write.newBuilderForField(kind).build());
            assertThat(cluster.write(write))
                    .as(kind.getName())
                    .isInstanceOf(write.hasElectLeaders() ? Decision.Unchanged.class : Decision.Refuse.class);
        }
    }

    @Test
    void noUnknownFieldOfARequestGetsIntoTheLog() {
        UnknownFieldSet unknown = UnknownFieldSet.newBuilder()
                .addField(
                        999,
                        UnknownFieldSet.Field.newBuilder()
                                .addLengthDelimited(ByteString.copyFromUtf8("smuggled"))
                                .build())
                .build();
        Uuid id = Uuid.newBuilder().setHigh(1).setUnknownFields(unknown).build();
        RegisterBroker.Builder registration =
                cluster.registration(1).setIncarnationId(id).addLogDirectories(id);
        cluster.tip
                .features()
                .forEach((name, level) -> registration
                        .addFeaturesBuilder()
                        .setName(name)
                        .setMaxLevel(level)
                        .setUnknownFields(unknown));
        Acl acl = AclChangesTest.acl("t").setUnknownFields(unknown).build();

        List<Decision> decisions = List.of(
                cluster.register(registration),
                cluster.configure(
                        ConfigResources.CLUSTER.toBuilder()
                                .setUnknownFields(unknown)
                                .build(),
                        "app.a=1"),
                cluster.write(Write.newBuilder().setAddAcls(AddAcls.newBuilder().addAcls(acl))),
                cluster.write(Write.newBuilder()
                        .setRemoveAcls(RemoveAcls.newBuilder()
                                .addFilters(AclFilter.newBuilder().setLike(acl)))));

        assertThat(decisions)
                .hasOnlyElementsOfType(Decision.Append.class)
                .asString()
                .doesNotContain("smuggled");
    }

    @Test
    void settingsThatCouldNotWorkAreRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> new ControllerSettings(0, 0, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new ControllerSettings(1, -1, 1));
        assertThatIllegalArgumentException().isThrownBy(() -> new ControllerSettings(1, 0, 0));
        assertThat(new ControllerSettings(1, 0, 1).reconnectGraceMs()).isZero();
    }
}
