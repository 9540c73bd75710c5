package io.quorate.examples.kv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.broker.host.Replica;
import io.quorate.examples.kv.proto.Command;
import io.quorate.examples.kv.proto.Contents;
import io.quorate.examples.kv.proto.Update;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The late messages that a test on real processes cannot count on meeting. */
class StoreTest {
    private static final int EPOCH = 5;

    private final Store leader = storeAt(EPOCH);
    private final Store follower = storeAt(EPOCH);

    @Test
    void aLateRepeatOfAPutDoesNotUndoALaterOneEvenOnAnotherReplica() {
        put(1, "old");
        put(2, "new");
        assertThat(follower.accept(whole(leader.copy(EPOCH))).getApplied()).isTrue();
        assertThat(follower.append(EPOCH, command(1, "old")).getEntriesMap()).isEmpty();
        assertThat(follower.get(EPOCH, "key").getValue()).isEqualTo("new");
    }

    @Test
    void aFollowerTakesNeitherAChangeAfterAGapNorAnOldCopy() {
        put(1, "old");
        Contents oldCopy = leader.copy(EPOCH);
        assertThat(follower.accept(
                                Update.newBuilder().setContents(put(2, "new")).build())
                        .getApplied())
                .isFalse();
        assertThat(follower.accept(whole(leader.copy(EPOCH))).getApplied()).isTrue();
        assertThat(follower.accept(whole(oldCopy)).getApplied()).isFalse();
        assertThat(follower.get(EPOCH, "key").getValue()).isEqualTo("new");
    }

    @Test
    void onlyTheLeaderOfTheSameEpochIsHeardAndNoneAfterTheFlush() {
        Update update = whole(put(1, "value"));
        assertThat(follower.close()).isEqualTo(Contents.getDefaultInstance());
        for (Store other : List.of(storeAt(EPOCH - 1), storeAt(EPOCH + 1), follower)) {
            assertThatThrownBy(() -> other.accept(update)).hasMessageContaining("FAILED_PRECONDITION");
        }
    }

    @CanIgnoreReturnValue
    private Contents put(long sequence, String value) {
        return leader.append(EPOCH, command(sequence, value));
    }

    private static Command command(long sequence, String value) {
        return Command.newBuilder()
                .setKey("key")
                .setValue(value)
                .setSequence(sequence)
                .build();
    }

    private static Update whole(Contents contents) {
        return Update.newBuilder().setContents(contents).setWhole(true).build();
    }

    private static Store storeAt(int leaderEpoch) {
        var self = new Replica(1, "here:1", 7, true);
        var store = new Store(Contents.getDefaultInstance());
        store.enter(new PartitionState(
                new PartitionId(new UUID(1, 1), 0),
                "kv",
                self,
                Optional.empty(),
                leaderEpoch,
                0,
                List.of(self),
                List.of(1),
                1,
                false));
        return store;
    }
}
