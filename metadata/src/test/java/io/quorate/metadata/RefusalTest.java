package io.quorate.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Reason;
import org.junit.jupiter.api.Test;

class RefusalTest {
    @Test
    void quotedTextIsPlainAndShort() {
        assertThat(Refusal.quote("it's\\\n\033[2J")).isEqualTo("'it\\'s\\\\\\u000a\\u001b[2J'");
        assertThat(Refusal.quote("x".repeat(10_000))).isEqualTo("'" + "x".repeat(80) + "'...");
    }

    @Test
    void aRefusalHasNoStackTrace() {
        assertThat(new Refusal(Reason.BUSY, "Try again.").getStackTrace()).isEmpty();
    }
}
