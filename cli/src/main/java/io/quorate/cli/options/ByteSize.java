package io.quorate.cli.options;

/** The value of an option such as {@code 512MiB}. */
public record ByteSize(long bytes) {}
