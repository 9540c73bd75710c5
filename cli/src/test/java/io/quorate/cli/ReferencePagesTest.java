package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.proto.api.Reason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.OptionSpec;

/** The pages that claim to list everything. */
class ReferencePagesTest {
    @Test
    void everyCommandAndOptionIsOnTheCommandsPage() throws IOException {
        String page = Files.readString(Path.of("../docs/cli.md"));
        Stream<String> words = Invocation.everyCommand()
                .flatMap(command -> Stream.concat(
                        Stream.of(command.qualifiedName().replaceFirst("^quorate ", "")),
                        command.options().stream()
                                .filter(option -> !option.hidden())
                                .map(OptionSpec::longestName)));
        assertThat(words.filter(word -> !page.contains(word))).isEmpty();
    }

    @Test
    void everyReasonHasARowOnTheGrpcPage() throws IOException {
        String page = Files.readString(Path.of("../docs/grpc.md"));
        assertThat(EnumSet.complementOf(EnumSet.of(Reason.REASON_UNSPECIFIED, Reason.UNRECOGNIZED)))
                .filteredOn(reason -> !page.contains("\n| `" + reason + "` |"))
                .isEmpty();
    }
}
