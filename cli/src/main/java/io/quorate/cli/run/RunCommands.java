package io.quorate.cli.run;

import picocli.CommandLine.Command;

@Command(
        name = "run",
        description = "Run one node in the foreground, until Ctrl-C or SIGTERM.",
        subcommands = {RunController.class, RunBroker.class})
public final class RunCommands {}
