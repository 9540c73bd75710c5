package io.quorate.raft.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.store.MemoryStore;
import org.junit.jupiter.api.Test;

class PromisesTest {
    private final WriteQueue writes = new WriteQueue();
    private final Promises promises = new Promises(new MemoryStore(1, 1).recovered(), writes);

    private static Replica node(int nodeId) {
        return Replica.newBuilder().setNodeId(nodeId).build();
    }

    @Test
    void noneIsTakenBack() {
        promises.join(Founding.getDefaultInstance());
        promises.enterTerm(2);
        promises.voteFor(node(2));

        assertThatThrownBy(() -> promises.join(Founding.getDefaultInstance()))
                .hasMessageContaining("a second founding");
        assertThatThrownBy(() -> promises.enterTerm(2)).hasMessageContaining("term 2 does not follow 2");
        assertThatThrownBy(() -> promises.voteFor(node(3))).hasMessageContaining("a second vote");
    }

    @Test
    void aRepeatedVoteWaitsForNoWrite() {
        promises.voteFor(node(2));
        writes.start(0);
        writes.finish();

        promises.voteFor(node(2));

        assertThat(promises.areDurable()).isTrue();
    }
}
