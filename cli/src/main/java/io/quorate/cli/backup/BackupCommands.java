package io.quorate.cli.backup;

import picocli.CommandLine.Command;

@Command(name = "backup", description = "Save the cluster to a file, or restore it from one.")
public final class BackupCommands {}
