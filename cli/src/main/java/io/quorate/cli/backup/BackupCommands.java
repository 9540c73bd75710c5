package io.quorate.cli.backup;

import picocli.CommandLine.Command;

@Command(
        name = "backup",
        description = "Save the cluster to a file, or restore it from one.",
        subcommands = {BackupSave.class, BackupRestore.class})
public final class BackupCommands {}
