package io.quorate.server.core.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.WriteId;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Receipt;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
    private final Receipts receipts = new Receipts();
    private long nextOffset;

    @Test
    void aWriteIsRememberedUntilItsClientIsDoneWithItAndNeverRunsAfter() {
        log(1, 1, 1);
        log(1, 2, 1);
        assertThat(receipts.find(id(1, 1, -1)).offset()).isZero();

        log(1, 3, 2);
        assertThat(receipts.find(id(1, 1, -1))).isNull();
        assertThat(receipts.mayHaveForgotten(id(1, 1, -1))).isTrue();
        assertThat(receipts.find(id(1, 2, -1)).offset()).isEqualTo(1);
        assertThat(receipts.mayHaveForgotten(id(1, 4, -1))).isFalse();
    }

    @Test
    void theLeastRecentlyActiveClientsGoFirst() {
        LongStream.of(1, 2, 3, 4).forEach(client -> log(client, 1, 1));
        log(1, 2, 2);
        assertThat(receipts.excess(10_000)).isEmpty();

        forget(receipts.excess(1200).orElseThrow());
        assertThat(LongStream.of(2, 3, 4).filter(client -> receipts.find(id(client, 1, -1)) != null))
                .containsExactly(4L);
        assertThat(receipts.find(id(1, 2, -1))).isNotNull();
    }

    @Test
    void aForgottenClientsOldWriteStaysBarredEvenAfterTheClientReturns() {
        log(1, 1, 1);
        forget(0);
        assertThat(receipts.mayHaveForgotten(id(1, 1, -1))).isTrue();
        assertThat(receipts.mayHaveForgotten(id(1, 2, 0))).isFalse();

        log(1, 2, 1);
        assertThat(receipts.mayHaveForgotten(id(1, 1, -1))).isTrue();
        assertThat(receipts.copy().mayHaveForgotten(id(1, 1, -1))).isTrue();
    }

    @Test
    void aTableThatSpansChunksIsCopiedWhole() {
        LongStream.rangeClosed(1, 10_000).forEach(sequence -> log(sequence % 2, sequence, 1));
        Receipts copy = receipts.copy();

        assertThat(receipts.toChunks()).hasSizeGreaterThan(2).isEqualTo(copy.toChunks());
        assertThat(copy.find(id(0, 10_000, -1)).offset()).isEqualTo(9_999);
        assertThat(copy.excess(1_000_000)).isPresent().isEqualTo(receipts.excess(1_000_000));
    }

    private void log(long client, long sequence, long firstIncomplete) {
        replay(Receipt.newBuilder().setClientId(client).setSequence(sequence).setFirstIncomplete(firstIncomplete));
    }

    private void forget(long through) {
        replay(Receipt.newBuilder().setClientId(99).setForgetThrough(through));
    }

    private void replay(Receipt.Builder receipt) {
        receipts.replay(Batch.newBuilder()
                .setBaseOffset(nextOffset++)
                .addRecords(MetadataRecord.getDefaultInstance())
                .setReceipt(receipt)
                .build());
    }

    private static WriteId id(long client, long sequence, long afterOffset) {
        return WriteId.newBuilder()
                .setClientId(client)
                .setSequence(sequence)
                .setAfterOffset(afterOffset)
                .build();
    }
}
