package io.quorate.metadata;

import static io.quorate.metadata.TestLog.change;
import static io.quorate.metadata.TestLog.partition;
import static io.quorate.metadata.TestLog.record;
import static io.quorate.metadata.TestLog.registration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.quorate.proto.api.Backup;
import io.quorate.proto.api.History;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupsTest {
    private final TestLog log = new TestLog();

    @Test
    void anImageOfManyChunksComesBackAsItWas() {
        MetadataImage large = TestLog.large();
        assertThat(Backups.image(backupOf(large))).isEqualTo(large);

        MetadataImage moved = Backups.movedAhead(backupOf(large), 1);
        assertThat(moved.topic("wide").partition(9_999).leaderEpoch()).isEqualTo(10_000_000);
        assertThat(moved.topic("wide").configs()).isEqualTo(large.topic("wide").configs());
    }

    @Test
    void eachRestoreMovesOffsetsAndEpochsAheadAndLeavesTheRest() {
        log.append(record(registration(1, 0)));
        log.create("orders", 1, 2);
        log.append(record(change(1, 1).setLeader(2)), record(change(1, 1).setRecovering(true)));

        MetadataImage once = Backups.movedAhead(backupOf(log.image), 1);
        MetadataImage twice = Backups.movedAhead(backupOf(once), 1);

        assertThat(once.offset()).isEqualTo(1_000_000_000_005L);
        assertThat(once.term()).isZero();
        assertThat(once.brokers()).isEqualTo(log.image.brokers());
        assertThat(once.topic("orders").changedAt()).isEqualTo(once.offset());
        Partition old = log.image.topic("orders").partition(1);
        assertThat(once.topic("orders").partition(1))
                .isEqualTo(new Partition(
                        old.replicas(), old.isr(), old.directories(), 2, 10_000_001, 10_000_002, old.unsettled()));
        assertThat(twice.offset()).isEqualTo(2_000_000_000_005L);
        assertThat(twice).isEqualTo(Backups.movedAhead(backupOf(log.image), 2));
    }

    @Test
    void anEpochIsNeverMovedToWhereItCouldOverflow() {
        int highest = Integer.MAX_VALUE - 2 * Backups.EPOCH_MARGIN;
        log.append(TestLog.topic("orders", 1), record(partition(1, 0, 1).setPartitionEpoch(highest)));
        assertThat(Backups.movedAhead(backupOf(log.image), 1)
                        .topic("orders")
                        .partition(0)
                        .partitionEpoch())
                .isEqualTo(highest + Backups.EPOCH_MARGIN);

        log.append(record(change(1, 0)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Backups.movedAhead(backupOf(log.image), 1))
                .withMessageContaining("'orders'");
    }

    private static Backup backupOf(MetadataImage image) {
        return Backups.of(image, History.getDefaultInstance(), List.of());
    }
}
