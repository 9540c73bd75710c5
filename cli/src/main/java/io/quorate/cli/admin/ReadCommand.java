package io.quorate.cli.admin;

import com.google.protobuf.Message;
import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.FreshnessOptions;
import io.quorate.client.BlockingClient;
import io.quorate.client.Freshness;
import java.io.PrintWriter;
import picocli.CommandLine.Mixin;

/** A command that makes one read and prints the answer. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
abstract class ReadCommand<T extends Message> implements Runnable {
    @Mixin
    ClientOptions options;

    @Mixin
    private FreshnessOptions freshness;

    abstract T read(BlockingClient client, Freshness freshness);

    abstract void show(T answer, PrintWriter out);

    @Override
    public final void run() {
        T answer = options.call(client -> read(client, freshness.freshness()));
        options.print(answer, out -> show(answer, out));
    }
}
