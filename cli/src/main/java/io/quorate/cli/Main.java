package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.quorate.cli.admin.WatchCommand;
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
        var command = QuorateCommand.parserFor(arguments)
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
        if (status == ExitStatus.DONE.code() && !ranWatch(command) && out.checkError()) {
            return Errors.report(CommandFailure.outputLost("The command ran, but its output was cut short."), err);
        }
        return status;
    }

    /** A watch has no end of its own, so it judges for itself whether its output was cut short. */
    private static boolean ranWatch(CommandLine command) {
        return command.getParseResult().asCommandLineList().stream()
                .anyMatch(ran -> ran.getCommand() instanceof WatchCommand);
    }
}
