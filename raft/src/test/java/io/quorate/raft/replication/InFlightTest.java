package io.quorate.raft.replication;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.raft.Entry;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InFlightTest {
    private static final int SIZE = appendOf(1).get(0).getSerializedSize();

    private static List<Entry> appendOf(long index) {
        return List.of(Entry.newBuilder().setIndex(index).build());
    }

    @ParameterizedTest
    @CsvSource({"3, 3", "1000, 64"})
    void theWindowClosesOnBytesOrOnAppendsAndOpensAsTheyAreSynced(int entriesThatFit, int window) {
        var inFlight = new InFlight(entriesThatFit * SIZE);
        for (int index = 1; index <= window; index++) {
            assertThat(inFlight.hasRoom()).isTrue();
            inFlight.add(appendOf(index));
        }
        assertThat(inFlight.hasRoom()).isFalse();

        inFlight.releaseThrough(1);
        assertThat(inFlight.hasRoom()).isTrue();
    }
}
