package io.quorate.cli.admin;

import io.quorate.cli.options.Confirmation;
import io.quorate.cli.options.Name;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import io.quorate.metadata.Words;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AclList;
import java.io.PrintWriter;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "acl",
        description = "Read and change the rules of access that brokers apply.",
        subcommands = {AclCommands.Add.class, AclCommands.Remove.class, AclCommands.ListAll.class})
public final class AclCommands {
    @Command(name = "add", description = "Add ACLs, all or none.")
    static final class Add extends AclWrite {
        @Override
        Outcome write(BlockingClient client, List<Acl> acls, Tense tense) {
            return outcome(client.addAcls(acls), tense.of("add", "Added"), "all were there already");
        }
    }

    @Command(name = "remove", description = "Remove the ACLs that 'add' makes from the same options, after asking.")
    @SuppressWarnings("NullAway.Init") // picocli sets the field.
    static final class Remove extends AclWrite {
        @Mixin
        private Confirmation confirmation;

        @Override
        Outcome write(BlockingClient client, List<Acl> acls, Tense tense) {
            List<AclFilter> filters = acls.stream()
                    .map(acl -> AclFilter.newBuilder().setLike(acl).build())
                    .toList();
            return outcome(client.removeAcls(filters), tense.of("remove", "Removed"), "none matches every option");
        }

        @Override
        void confirm(Runnable showPlan) {
            confirmation.ask(showPlan, "Remove?");
        }
    }

    @Command(name = "list", description = "List all ACLs, or those that cover a resource, by name, prefix or '*'.")
    @SuppressWarnings("NullAway.Init") // picocli sets the fields.
    static final class ListAll extends ReadCommand<AclList> {
        @Option(names = "--principal", paramLabel = "User:NAME", description = "Only those that name this principal.")
        private @Nullable Name principal;

        @Mixin
        private AclResource resource;

        @Override
        AclList read(BlockingClient client, Freshness freshness) {
            AclFilter.Builder filter = AclFilter.newBuilder();
            resource.optional().ifPresent(named -> filter.setLike(named).setCovering(true));
            filter.getLikeBuilder().setPrincipal(Name.orAll(principal));
            return client.listAcls(filter.build(), freshness);
        }

        @Override
        void show(AclList list, PrintWriter out) {
            Views.acls(list.getAclsList()).print(out);
            Views.conclude(Words.count(list.getAclsCount(), "ACL"), list.getOffset(), out);
        }
    }
}
