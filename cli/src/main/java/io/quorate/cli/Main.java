package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.cli.console.Logging;
import io.quorate.cli.options.Converters;
import io.quorate.cli.options.LeadingOptions;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;

/** The entry point. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        var out = new PrintWriter(new FileOutputStream(FileDescriptor.out), false, UTF_8);
        var err = new PrintWriter(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        // A node that has lost one of its threads must not go on looking alive.
        Thread.setDefaultUncaughtExceptionHandler(
                (thread, bug) -> Runtime.getRuntime().halt(Errors.report(bug, err)));
        Logging.silence();
        // After a signal, exit() would wait for StopSignal's hook, which waits for this thread.
        Runtime.getRuntime().halt(execute(List.of(arguments), out, err));
    }

    static int execute(List<String> arguments, PrintWriter out, PrintWriter err) {
        if (arguments.stream().anyMatch(argument -> argument.contains("\uFFFD"))) {
            return Errors.report(
                    CommandFailure.usage("An argument is not text in this locale. Set LC_ALL to a UTF-8 locale."), err);
        }
        var command = new CommandLine(new QuorateCommand())
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(32)
                .setParameterExceptionHandler((mistake, all) -> UsageErrors.report(mistake, err))
                .setExecutionExceptionHandler((failure, failed, parsed) -> Errors.report(failure, err));
        Converters.registerWith(command);
        int status = command.execute(
                LeadingOptions.moveBehindSubcommands(arguments, command).toArray(String[]::new));
        if (out.checkError() && status == ExitStatus.DONE.code()) {
            return Errors.report(
                    new CommandFailure(
                            ExitStatus.PARTLY_DONE, "OUTPUT_LOST", "The command ran, but its output was cut short."),
                    err);
        }
        return status;
    }
}
