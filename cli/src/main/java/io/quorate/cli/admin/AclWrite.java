package io.quorate.cli.admin;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.options.Name;
import io.quorate.client.BlockingClient;
import io.quorate.metadata.Words;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclList;
import io.quorate.proto.api.WriteResult;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A command that spells out ACLs in full, one for each operation. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class AclWrite extends WaitableWrite {
    @Option(
            names = "--principal",
            paramLabel = "User:NAME",
            required = true,
            description = "Whom it is for. User:* is everyone.")
    private Name principal;

    @Option(
            names = "--operation",
            paramLabel = "OP",
            required = true,
            split = ",",
            description = "Such as READ, WRITE, CREATE, DELETE, ALTER, DESCRIBE or ALL. May be repeated.")
    private List<Acl.Operation> operations;

    @Mixin
    private AclResource resource;

    @Option(names = "--prefix", description = "It covers every name that begins so.")
    private boolean prefix;

    @Option(names = "--deny", description = "It denies, and wins over any ACL that allows.")
    private boolean deny;

    @Option(
            names = "--host",
            paramLabel = "IP[/BITS]",
            defaultValue = "*",
            description = "Where the principal calls from. Default: anywhere.")
    private Name host;

    abstract Outcome write(BlockingClient client, List<Acl> acls, Tense tense);

    @Override
    final Attempt prepare() {
        Acl.Builder acl = resource.required().toBuilder()
                .setPattern(prefix ? Acl.Pattern.PREFIXED : Acl.Pattern.LITERAL)
                .setPrincipal(principal.text())
                .setHost(host.text())
                .setPermission(deny ? Acl.Permission.DENY : Acl.Permission.ALLOW);
        if (prefix && acl.getResourceType() == Acl.ResourceType.CLUSTER) {
            throw CommandFailure.usage("There is only one cluster. Leave out --prefix.");
        }
        List<Acl> acls = operations.stream()
                .distinct()
                .map(operation -> acl.setOperation(operation).build())
                .toList();
        return (client, tense) -> write(client.blocking(), acls, tense);
    }

    static Outcome outcome(WriteResult result, String verb, String whyNone) {
        List<Acl> changed = result.getAclsChanged().getAclsList();
        AclList json = AclList.newBuilder()
                .setOffset(result.getOffset())
                .addAllAcls(changed)
                .build();
        String conclusion =
                verb + Words.count(changed.size(), "ACL") + (changed.isEmpty() ? ", as " + whyNone + "," : "");
        return Outcome.of(json, conclusion, result.getOffset()).below(Views.acls(changed));
    }
}
