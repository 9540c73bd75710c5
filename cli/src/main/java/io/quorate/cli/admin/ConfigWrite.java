package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.IfChangedAtOption;
import io.quorate.cli.options.KeyValues;
import io.quorate.metadata.Words;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command that edits one resource's configs, all or none. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ConfigWrite extends WaitableWrite {
    private final ConfigEdit.Operation operation;
    private final String verb;
    private final String pastTense;

    @Parameters(hidden = true)
    private List<String> words = new ArrayList<>();

    @Mixin
    private IfChangedAtOption ifChangedAt;

    ConfigWrite(ConfigEdit.Operation operation, String verb, String pastTense) {
        this.operation = operation;
        this.verb = verb;
        this.pastTense = pastTense;
    }

    @Override
    final Attempt prepare() {
        ConfigTarget target = ConfigTarget.parse(words);
        if (target.rest().isEmpty()) {
            throw CommandFailure.usage("Name at least one config of " + target.label() + ".");
        }
        if (ifChangedAt.offset().isPresent() && target.resource().getType() != ConfigResource.Type.TOPIC) {
            throw CommandFailure.usage("--if-changed-at is about a topic. Leave it out for " + target.label() + ".");
        }
        AlterConfigs.Builder request = AlterConfigs.newBuilder()
                .setResource(target.resource())
                .addAllEdits(edits(target.rest()).toList());
        ifChangedAt.offset().ifPresent(request::setIfChangedAt);
        return (client, tense) -> Outcome.of(
                client.blocking().alterConfigs(request.build()),
                tense.of(verb, pastTense) + Words.count(request.getEditsCount(), "config") + " of " + target.label());
    }

    Stream<ConfigEdit> edits(List<String> words) {
        return KeyValues.parse(words).entrySet().stream()
                .map(config -> ConfigEdit.newBuilder()
                        .setOperation(operation)
                        .setKey(config.getKey())
                        .setValue(config.getValue())
                        .build());
    }
}
