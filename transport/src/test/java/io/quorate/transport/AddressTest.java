package io.quorate.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AddressTest {
    @ParameterizedTest
    @CsvSource({
        "127.0.0.1:9190, 127.0.0.1, 9190",
        "' node-1.example.org:1 ', node-1.example.org, 1",
        "[::1]:65535, ::1, 65535"
    })
    void readsHostAndPortAndWritesThemBack(String text, String host, int port) {
        assertThat(Address.parse(text)).isEqualTo(new Address(host, port)).hasToString(text.strip());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "host",
                "host:",
                ":9190",
                "host:0",
                "host:65536",
                "host:http",
                "::1:9190",
                "http://host:1",
                "a b:1",
                "a_b:1",
                "1.2.3:4",
                "300.1.1.1:4"
            })
    void refusesWhatCannotBeDialled(String text) {
        assertThatThrownBy(() -> Address.parse(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageMatching(".*(HOST:PORT|host name|Port 0).*");
    }

    @Test
    void aListMayHaveSpacesAndATrailingCommaButMayNotBeEmpty() {
        assertThat(Address.parseList("a:1, b:2,")).containsExactly(new Address("a", 1), new Address("b", 2));
        assertThatThrownBy(() -> Address.parseList(" , ")).hasMessageContaining("No address");
    }

    @Test
    void knowsAWildcard() {
        assertThat(List.of("0.0.0.0:1", "[::]:1", "127.0.0.1:1", "a:1"))
                .map(text -> Address.parse(text).isWildcard())
                .containsExactly(true, true, false, false);
    }
}
