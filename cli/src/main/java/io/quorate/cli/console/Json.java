package io.quorate.cli.console;

import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;

/** Protobuf's JSON mapping, with defaults included so that scripts find every field. */
public final class Json {
    private static final JsonFormat.Printer PRINTER =
            JsonFormat.printer().includingDefaultValueFields().sortingMapKeys();

    private Json() {}

    public static void print(Message message, PrintWriter out) {
        print(PRINTER, message, out);
    }

    public static void printLine(Message message, PrintWriter out) {
        print(PRINTER.omittingInsignificantWhitespace(), message, out);
    }

    private static void print(JsonFormat.Printer printer, Message message, PrintWriter out) {
        try {
            printer.appendTo(message, out);
            out.println();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
