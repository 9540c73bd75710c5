package io.quorate.cli.console;

import com.google.protobuf.Message;

/** One line of a stream of output, for scripts and for people. */
public record Line(Message json, String text) {}
