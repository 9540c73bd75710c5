package io.quorate.raft.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TimingTest {
    @Test
    void everyTimeoutFollowsFromTheOne() {
        assertThat(new Timing(1000))
                .extracting(
                        Timing::tickMs,
                        Timing::heartbeatMs,
                        Timing::patienceMs,
                        Timing::callWaitMs,
                        Timing::diskStallMs)
                .containsExactly(25L, 100L, 2000L, 3000L, 4000L);
    }

    @Test
    void aTickTakesSomeTimeHoweverShortTheTimeout() {
        assertThat(new Timing(10).tickMs()).isEqualTo(1);
    }
}
