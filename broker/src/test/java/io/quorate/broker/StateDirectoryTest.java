package io.quorate.broker;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.broker.core.BrokerMemory.Remembered;
import io.quorate.broker.host.PartitionId;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.History;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateDirectoryTest {
    private static final History HISTORY = History.newBuilder()
            .setClusterId("shop")
            .setFoundingId(Uuids.toProto(new UUID(0, 3)))
            .build();
    private static final String NEVER_RESTORED = """
            format=1
            broker-id=4
            cluster-id=shop
            founding-id=00000000-0000-0000-0000-000000000003
            clean-epoch=17
            """;

    @TempDir
    Path directory;

    @Test
    void ancestorsAndOrphansMayBeLeftOut() throws IOException {
        assertThat(load(NEVER_RESTORED)).isEqualTo(new Remembered(HISTORY, OptionalLong.of(17)));
    }

    @Test
    void keepsWhatARestoreLeft() throws IOException {
        String text = NEVER_RESTORED + """
                ancestors=00000000-0000-0000-0000-000000000002,00000000-0000-0000-0000-000000000001
                orphans=AAAAAAAAAAEAAAAAAAAAAQ-0,AAAAAAAAAAEAAAAAAAAAAQ-12
                """;
        var restored = new Remembered(
                HISTORY,
                Uuids.toProtos(List.of(new UUID(0, 2), new UUID(0, 1))),
                OptionalLong.of(17),
                Set.of(new PartitionId(new UUID(1, 1), 0), new PartitionId(new UUID(1, 1), 12)));
        assertThat(load(text.replace("\n", "\r\n"))).isEqualTo(restored);

        try (var state = new StateDirectory(directory.resolve("other"), 4)) {
            state.save(restored);
            assertThat(state.load()).isEqualTo(restored);
        }
    }

    @ParameterizedTest
    @CsvSource({"755, 700", "777, 700", "1777, 1777"})
    void aDirectoryIsMadePrivateUnlessItIsSharedAsTmpIs(String before, String after) throws IOException {
        Files.setAttribute(directory, "unix:mode", Integer.parseInt(before, 8));
        new StateDirectory(directory, 4).close();
        assertThat(Integer.toOctalString((int) Files.getAttribute(directory, "unix:mode") & 07777))
                .isEqualTo(after);
    }

    private Remembered load(String text) throws IOException {
        Files.writeString(directory.resolve("broker.properties"), text);
        try (var state = new StateDirectory(directory, 4)) {
            return state.load();
        }
    }
}
