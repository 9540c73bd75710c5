package io.quorate.cli.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({"0, 0", "250ms, 250", "1.5s, 1500", "10 s, 10000", "5m, 300000", "2h, 7200000", "7d, 604800000"})
    void readsDurations(String text, long milliseconds) {
        assertThat(Quantities.duration(text)).isEqualTo(Duration.ofMillis(milliseconds));
    }

    @ParameterizedTest
    @CsvSource({"64KiB, 65536", "0.5MiB, 524288", "2GB, 2000000000", "100B, 100"})
    void readsSizes(String text, long bytes) {
        assertThat(Quantities.size(text).bytes()).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "10", "-1s", "1,5s", "s", "1M", "1e3s", "9999999999999999999d"})
    void refusesWhatIsNotClearlyADuration(String text) {
        assertThatThrownBy(() -> Quantities.duration(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith("'" + text + "' is ");
    }
}
