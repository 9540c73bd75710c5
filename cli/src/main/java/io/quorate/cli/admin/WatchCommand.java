package io.quorate.cli.admin;

import com.google.common.collect.Lists;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.StopSignal;
import io.quorate.cli.options.ClientOptions;
import io.quorate.cli.options.Name;
import io.quorate.cli.options.Offset;
import io.quorate.client.BlockingClient;
import io.quorate.client.ChangeStream;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import io.quorate.transport.thread.OwnThread;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "watch", description = "Print changes as they are committed, one a line, until Ctrl-C.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class WatchCommand implements Runnable {
    /** Enough to finish a batch, and a reader that has stopped reading cannot hold up the exit for longer. */
    private static final long LAST_BATCH_SECONDS = 2;

    @Option(names = "--from", paramLabel = "OFFSET", description = "Start after this offset. Default: now.")
    private @Nullable Offset from;

    @Option(names = "--image", description = "Start with all that exists, as the changes that would create it.")
    private boolean image;

    @Option(names = "--topic", paramLabel = "NAME", description = "Only changes to this topic. May be repeated.")
    private List<Name> topics = new ArrayList<>();

    @Option(
            names = "--type",
            paramLabel = "TYPE",
            split = ",",
            description = "Only changes of this type, such as BROKER_FENCED. May be repeated.")
    private List<Change.Type> types = new ArrayList<>();

    @Mixin
    private ClientOptions options;

    @Override
    public void run() {
        Watch watch = request();
        CompletableFuture<Void> printing;
        try (QuorateClient client = options.connect()) {
            CompletableFuture<Void> told = StopSignal.listen();
            printing = CompletableFuture.runAsync(
                    () -> follow(client.blocking(), watch, told), new OwnThread("quorate-watch"));
            CompletableFuture.anyOf(printing, told).join();
        }
        printing.completeOnTimeout(null, LAST_BATCH_SECONDS, TimeUnit.SECONDS).join();
    }

    private Watch request() {
        if (image && from != null) {
            throw CommandFailure.usage("--from and --image contradict each other. Give one of them.");
        }
        Watch.Builder watch = Watch.newBuilder()
                .addAllTopics(Lists.transform(topics, Name::text))
                .addAllTypes(types);
        if (image) {
            watch.setImage(true);
        } else if (from != null) {
            watch.setAfterOffset(from.value());
        }
        return watch.build();
    }

    private void follow(BlockingClient client, Watch watch, CompletableFuture<Void> told) {
        Offset printed = from;
        try (ChangeStream changes = client.watch(watch)) {
            options.err().println("Watching. Ctrl-C stops.");
            while (!told.isDone()) {
                ChangeBatch batch = changes.next();
                if (!options.printLines(ChangeLines.of(batch))) {
                    checkReaderLeft(printed);
                    return;
                }
                printed = new Offset(batch.getOffset());
            }
        } catch (QuorateException e) {
            if (!told.isDone()) {
                String remedy = e.reason() == Reason.OFFSET_OUT_OF_RANGE ? " Run it with --image." : resume(printed);
                throw new QuorateException(e.reason(), e.getMessage() + remedy);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** A pipe fails when its reader has had enough, but a file only when changes are being lost. */
    private static void checkReaderLeft(@Nullable Offset printed) {
        if (Files.isRegularFile(Path.of("/dev/stdout"))) {
            throw CommandFailure.outputLost("The output file cannot be written. Make room for it." + resume(printed));
        }
    }

    private static String resume(@Nullable Offset printed) {
        return printed == null ? "" : " Resume with --from " + printed.value() + ".";
    }
}
