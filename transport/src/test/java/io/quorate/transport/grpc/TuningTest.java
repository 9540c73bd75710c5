package io.quorate.transport.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TuningTest {
    /** {@link IdleLinkSoak} shows the same on real connections. */
    @Test
    void g3_aServerPermitsPingsTwiceAsOftenAsItsOwnClientSendsThem() {
        assertThat(2 * Tuning.PERMITTED_KEEPALIVE_SECONDS).isLessThanOrEqualTo(Tuning.KEEPALIVE_SECONDS);
    }
}
