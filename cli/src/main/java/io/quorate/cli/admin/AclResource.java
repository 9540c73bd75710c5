package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.Name;
import io.quorate.metadata.Acls;
import io.quorate.proto.api.Acl;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that name what an ACL is about. */
final class AclResource {
    private static final String CHOICES =
            "--topic, --group, --transactional-id, --delegation-token, --user or --cluster";

    @Option(names = "--topic", paramLabel = "NAME", description = "A topic. For any resource, '*' is every name.")
    private @Nullable Name topic;

    @Option(names = "--group", paramLabel = "NAME", description = "A consumer group.")
    private @Nullable Name group;

    @Option(names = "--transactional-id", paramLabel = "NAME", description = "A transactional id.")
    private @Nullable Name transactionalId;

    @Option(names = "--delegation-token", paramLabel = "NAME", description = "A delegation token.")
    private @Nullable Name delegationToken;

    @Option(names = "--user", paramLabel = "NAME", description = "A user, for whom tokens are made.")
    private @Nullable Name user;

    @Option(names = "--cluster", description = "The cluster itself.")
    private boolean cluster;

    /** An ACL that has only its resource's type and name. */
    Acl required() {
        return optional().orElseThrow(() -> CommandFailure.usage("Name a resource, with " + CHOICES + "."));
    }

    Optional<Acl> optional() {
        List<Acl> named = Stream.of(
                        of(Acl.ResourceType.TOPIC, topic),
                        of(Acl.ResourceType.GROUP, group),
                        of(Acl.ResourceType.TRANSACTIONAL_ID, transactionalId),
                        of(Acl.ResourceType.DELEGATION_TOKEN, delegationToken),
                        of(Acl.ResourceType.USER, user),
                        of(Acl.ResourceType.CLUSTER, cluster ? new Name(Acls.CLUSTER_NAME) : null))
                .flatMap(Optional::stream)
                .toList();
        if (named.size() > 1) {
            throw CommandFailure.usage("An ACL is about one resource. Give only one of " + CHOICES + ".");
        }
        return named.stream().findAny();
    }

    private static Optional<Acl> of(Acl.ResourceType type, @Nullable Name name) {
        return Optional.ofNullable(name)
                .map(given -> Acl.newBuilder()
                        .setResourceType(type)
                        .setName(given.text())
                        .build());
    }
}
