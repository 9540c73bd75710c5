package io.quorate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine.Model.CommandSpec;

class UsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                                       | Name a command: dev, run,
            topic --json                             | Name a command: create, list,
            topci list                               | Unknown command 'topci'. Did you mean 'topic'?
            topic crate orders                       | Did you mean 'create'?
            --json oops topic create orders          | Unknown command 'oops'
            topic create                             | Missing required parameter: 'NAME'
            topic create a --partitons 3             | Did you mean '--partitions'?
            topic create a --partitions many         | 'many' is not a whole number
            topic create a --partitions 99999999999  | is too large
            topic create a --config retention.ms     | is not KEY=VALUE
            topic create a --config k=1 --config k=2 | 'k' is given twice
            topic create a --stale                   | Unknown option '--stale'
            topic list extra                         | Unexpected argument 'extra'
            topic list --stale --at-least 5          | contradict
            topic list --timeout 5                   | '5' is not a duration
            topic list --timeout 0s                  | between 1ms and a year
            --quorum nowhere topic list              | 'nowhere' is not an address
            topic --timeout soon list                | 'soon' is not a duration
            topic delete a                           | Add --yes
            topic describe caf\uFFFD                 | UTF-8 locale
            config set                               | Say whose configs
            config set cluster                       | at least one config
            config set topic a=b                     | Say which topic
            config set topics a k=v                  | Did you mean 'topic'?
            config get broker one                    | 'one' is not a whole number
            config get cluster key                   | Unexpected argument 'key'
            quorum transfer @pom.xml                 | '@pom.xml' is not a whole number
            metadata                                 | --broker
            metadata --broker h:1 --at-least -2      | -2 is not an offset
            topic create a --replica-assignment 1;2  | '1;2' is not a broker id
            topic create a --replica-assignment 1 --partitions 1    | Leave out --partitions
            topic alter a                            | --partitions
            topic delete a b --if-changed-at 1       | Name only one
            config unset cluster k --if-changed-at 1 | is about a topic
            broker unregister 1                      | Add --yes
            partition reassign a 0                   | either --replicas
            partition reassign a 0 --replicas 1 --cancel            | either --replicas
            partition reassign a 0 --replicas 1,2    | Add --yes
            partition elect --unclean                | Add --yes
            acl add --principal User:a --operation read             | Name a resource
            acl add --principal User:a --operation reed --cluster   | Did you mean 'READ'?
            acl add --principal User:a --operation all --cluster --prefix   | Leave out --prefix
            acl remove --principal User:a --operation AlterConfigs --cluster | Add --yes
            acl remove --principal= --operation read --topic a --yes        | It is empty
            acl list --topic a --group b             | only one of
            watch --from 3 --image                   | contradict
            watch --type topic-creatd                | Did you mean 'TOPIC_CREATED'?
            bench writes --in-flight 0               | --in-flight must be
            bench reads --duration 0s                | --duration must be
            dev --controllers 2                      | 1, 3, 5 or 7
            dev --brokers -1                         | --brokers must be
            dev --port 65500                         | --port must be
            run controller --id 1                    | --data-dir
            run controller --id 1 --data-dir d       | --voters
            --tls-dir certs topic lst                | Did you mean 'list'?
            run controller --idd 1                   | Did you mean '--id'?
            run controller --id 1 --data-dir d --voters h:1         | Write ID@HOST:PORT
            run controller --id 1 --data-dir d --voters 1@h:1,1@h:2 | Two voters have the id 1
            run controller --id 2 --data-dir d --voters 1@h:1       | not among the voters
            run controller --id 1 --data-dir ~/d --voters 1@h:1     | Write the full path
            run broker --id 1 --listen 0.0.0.0:1                    | --advertise
            run broker --config no-such-file                        | There is no such file
            """)
    void aMistakeIsNamedInAtMostTwoLines(String arguments, String words) {
        Invocation.of(arguments).isUsageError(words);
    }

    @Test
    void anArgumentCannotForgeALineOfTheError() {
        Invocation.of("a\nb\nc\u001b[2J").isUsageError("'a\\nb\\nc\\u001b[2J'");
    }

    @ParameterizedTest
    @MethodSource("everyCommand")
    void everyCommandHasHelp(String command) {
        Invocation help = Invocation.of(command.substring("quorate".length()) + " --help");
        assertThat(help.out()).startsWith("Usage: " + command);
        assertThat(help.err()).isEmpty();
        assertThat(help.status()).isZero();
    }

    static Stream<String> everyCommand() {
        return Invocation.everyCommand().map(CommandSpec::qualifiedName);
    }
}
