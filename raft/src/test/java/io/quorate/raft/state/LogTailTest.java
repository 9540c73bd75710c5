package io.quorate.raft.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.Entry;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogTailTest {
    private static final int SIZE = entryAt(1).getSerializedSize();

    private final LogTail tail = new LogTail(11);

    private static Entry entryAt(long index) {
        return Entry.newBuilder().setIndex(index).setTerm(1).build();
    }

    @BeforeEach
    void holdFiveEntries() {
        IntStream.rangeClosed(11, 15).forEach(index -> tail.add(entryAt(index)));
    }

    @Test
    void aReadEndsAtItsLastIndexOrWithTheEntryThatFillsIt() {
        assertThat(tail.read(12, 13, 9 * SIZE)).containsExactly(entryAt(12), entryAt(13));
        assertThat(tail.read(12, 15, SIZE)).containsExactly(entryAt(12));
        assertThat(tail.read(12, 15, SIZE + 1)).containsExactly(entryAt(12), entryAt(13));
    }

    @Test
    void onlySettledEntriesLeaveAndOnlyThoseThatDoNotFit() {
        tail.settleThrough(13);
        assertThat(tail.unsettledBytes()).isEqualTo(2L * SIZE);

        tail.shrinkTo(2 * SIZE);
        assertThat(tail.firstIndex()).isEqualTo(12);

        tail.shrinkTo(0);
        assertThat(tail.firstIndex()).isEqualTo(14);

        tail.settleThrough(15);
        assertThat(tail.unsettledBytes()).isZero();
    }

    @Test
    void droppedEntriesLeaveTheBacklog() {
        tail.dropFrom(13);
        assertThat(tail.lastIndex()).isEqualTo(12);
        assertThat(tail.unsettledBytes()).isEqualTo(2L * SIZE);

        tail.dropFrom(9);
        assertThat(tail.lastIndex()).isEqualTo(8);
        assertThat(tail.unsettledBytes()).isZero();
    }
}
