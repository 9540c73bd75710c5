package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretArgumentsTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "config set cluster ssl.key.password= hunter2",
                "config set cluster ssl.key.password hunter2",
                "config set cluster ssl.key.password:hunter2",
                "config set cluster ssl.key.password=hunter2 ssl.key.password=hunter2",
                "config set cluster --ssl.key.password=hunter2",
                "config set ssl.key.password=hunter2",
                "config set broker ssl.key.password=hunter2",
                "config ssl.key.password=hunter2",
                "config get cluster ssl.key.password=hunter2",
                "config set cluster --timeout ssl.key.password=hunter2",
                "topic alter orders sasl.jaas.config=hunter2"
            })
    void aUsageErrorDoesNotRepeatASecret(String words) {
        Invocation run = Invocation.of(words);
        run.isUsageError("");
        assertThat(run.err()).doesNotContain("hunter2");
    }
}
