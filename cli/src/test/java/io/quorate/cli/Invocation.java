package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** One run of the command in this JVM. */
record Invocation(int status, String out, String err) {
    static Invocation of(String words) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.execute(
                Splitter.on(' ').omitEmptyStrings().splitToList(words), new PrintWriter(out), new PrintWriter(err));
        return new Invocation(status, out.toString(), err.toString());
    }

    static Stream<CommandSpec> everyCommand() {
        return withSubcommands(new CommandLine(new QuorateCommand())).map(CommandLine::getCommandSpec);
    }

    private static Stream<CommandLine> withSubcommands(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(Invocation::withSubcommands));
    }

    void isUsageError(String words) {
        assertThat(err).startsWith("error: INVALID_").contains(words);
        assertThat(err.lines()).hasSizeBetween(1, 2);
        assertThat(out).isEmpty();
        assertThat(status).isEqualTo(2);
    }
}
