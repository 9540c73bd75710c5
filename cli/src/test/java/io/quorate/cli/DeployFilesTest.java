package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.cli.options.Converters;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.ParseResult;

/** The command lines in deploy/, which no test can run where they belong. */
class DeployFilesTest {
    @Test
    void theUnitsPropertiesAreOptionsOfAController() {
        ParseResult controller = parse(List.of("run", "controller", "--config", "../deploy/controller.properties"));

        assertThat(controller.matchedOption("--data-dir").<Path>getValue()).startsWithRaw(Path.of("/var/lib/quorate"));
    }

    @Test
    void thePodsArgumentsAreOptionsOfAControllerOnThePortsThatItDeclares() throws IOException {
        String manifest = Files.readString(Path.of("../deploy/kubernetes.yaml"));
        List<String> arguments = manifest.replace("$(INDEX)", "0")
                .replace("$(DOMAIN)", "quorate.prod.svc")
                .lines()
                .map(String::strip)
                .dropWhile(line -> !line.equals("args:"))
                .skip(1)
                .takeWhile(line -> line.startsWith("- "))
                .map(line -> line.substring("- ".length()))
                .toList();

        ParseResult controller = parse(arguments);

        for (String option : List.of("--listen", "--http")) {
            Address address = controller.matchedOption(option).getValue();
            assertThat(manifest).contains("containerPort: " + address.port());
        }
    }

    private static ParseResult parse(List<String> arguments) {
        CommandLine parser = QuorateCommand.parserFor(arguments);
        Converters.registerWith(parser);
        return parser.parseArgs(arguments.toArray(String[]::new)).subcommand().subcommand();
    }
}
