package io.quorate.cli.certs;

import picocli.CommandLine.Command;

@Command(name = "certs", description = "Make certificates for mutual TLS.", subcommands = CertsCreate.class)
public final class CertsCommands {}
