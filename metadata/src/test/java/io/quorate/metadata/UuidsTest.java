package io.quorate.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.UUID;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UuidsTest {
    @Test
    void textIsAsKafkaWritesIt() {
        assertThat(Uuids.toText(new UUID(0, 1))).isEqualTo("AAAAAAAAAAAAAAAAAAAAAQ");
    }

    @Property(tries = 200, seed = "1")
    void aRandomIdHasNoDashAndSurvivesBothForms(@ForAll long seed) {
        UUID id = Uuids.random(new Random(seed));

        assertThat(Uuids.toText(id)).doesNotContain("-");
        assertThat(Uuids.parse(Uuids.toText(id))).isEqualTo(id);
        assertThat(Uuids.fromProto(Uuids.toProto(id))).isEqualTo(id);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "AAAA",
                "AAAAAAAAAAAAAAAAAAAAAR",
                "AAAAAAAAAAAAAAAAAAAA==",
                "AAAAAAAAAAAAAAAAAAAA+Q",
                "AAAAAAAAAAAAAAAAAAAAAQ=="
            })
    void otherTextIsNoId(String text) {
        assertThat(Uuids.parse(text)).isNull();
    }
}
