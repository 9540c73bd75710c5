package io.quorate.cli;

import io.quorate.cli.admin.AclCommands;
import io.quorate.cli.admin.ApplyCommand;
import io.quorate.cli.admin.BrokerCommands;
import io.quorate.cli.admin.ConfigCommands;
import io.quorate.cli.admin.ExportCommand;
import io.quorate.cli.admin.HistoryCommand;
import io.quorate.cli.admin.MetadataCommand;
import io.quorate.cli.admin.PartitionCommands;
import io.quorate.cli.admin.PlanCommands;
import io.quorate.cli.admin.QuorumCommands;
import io.quorate.cli.admin.RebalanceCommand;
import io.quorate.cli.admin.RouteCommand;
import io.quorate.cli.admin.SafeToStopCommand;
import io.quorate.cli.admin.TopicCommands;
import io.quorate.cli.admin.WatchCommand;
import io.quorate.cli.backup.BackupCommands;
import io.quorate.cli.bench.BenchCommands;
import io.quorate.cli.certs.CertsCommands;
import io.quorate.cli.dev.DevCommand;
import io.quorate.cli.install.ArchiveClassesCommand;
import io.quorate.cli.install.CompletionCommand;
import io.quorate.cli.run.RunCommands;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

@Command(
        name = QuorateCommand.NAME,
        description = "Runs and manages a metadata quorum. To try it, start with 'quorate dev'.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = QuorateCommand.Version.class,
        subcommands = {
            DevCommand.class,
            RunCommands.class,
            QuorumCommands.class,
            BrokerCommands.class,
            TopicCommands.class,
            PartitionCommands.class,
            RebalanceCommand.class,
            PlanCommands.class,
            SafeToStopCommand.class,
            ApplyCommand.class,
            ExportCommand.class,
            HistoryCommand.class,
            ConfigCommands.class,
            AclCommands.class,
            WatchCommand.class,
            MetadataCommand.class,
            RouteCommand.class,
            BackupCommands.class,
            CertsCommands.class,
            BenchCommands.class,
            CompletionCommand.class,
            ArchiveClassesCommand.class
        },
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Done.",
            "1:Refused; nothing changed.",
            "2:Wrong usage or configuration.",
            "3:Unreachable, or the outcome is unknown.",
            "4:Partly done, or done but --wait ran out."
        })
final class QuorateCommand {
    static final String NAME = "quorate";

    @Mixin
    final Help help = new Help();

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    /** Knows only the command that the arguments start with, if any: reading all would take a tenth of a short run. */
    static CommandLine parserFor(List<String> arguments) {
        for (Class<?> type : QuorateCommand.class.getAnnotation(Command.class).subcommands()) {
            if (arguments.indexOf(type.getAnnotation(Command.class).name()) == 0 && type != CompletionCommand.class) {
                return new CommandLine(new Help()).setCommandName(NAME).addSubcommand(type);
            }
        }
        return new CommandLine(new QuorateCommand());
    }

    static final class Help {
        @Option(
                names = {"-h", "--help"},
                usageHelp = true,
                scope = ScopeType.INHERIT,
                description = "Show this help.")
        boolean asked;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = QuorateCommand.class.getPackage().getImplementationVersion();
            return new String[] {"quorate " + Objects.requireNonNullElse(version, "unreleased")};
        }
    }
}
