package io.quorate.transport.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.transport.LogLines;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RefusalLogTest {
    @RegisterExtension
    final LogLines lines = new LogLines();

    @Test
    void aFloodOfDifferentRefusalsIsCutOffUntilTheNextPeriod() {
        var nowMs = new AtomicLong();
        var log = new RefusalLog(nowMs::get);
        IntStream.range(0, 1000).forEach(i -> log.warn("Refusal " + i + "."));
        assertThat(lines.all()).hasSize(RefusalLog.MAX_LINES).last().asString().contains("No more of these");
        nowMs.set(RefusalLog.PERIOD_MS);
        log.warn("Refusal 0.");
        assertThat(lines.all()).hasSize(RefusalLog.MAX_LINES + 1);
    }
}
