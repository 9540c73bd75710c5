package io.quorate.benchmarks;

import static com.google.common.base.Verify.verifyNotNull;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Names;
import io.quorate.benchmarks.plan.Session;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.plan.Suite;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.report.Chart;
import io.quorate.benchmarks.report.Figure;
import io.quorate.benchmarks.report.Ledger;
import io.quorate.benchmarks.report.Tables;
import io.quorate.cli.console.Logging;
import io.quorate.cli.options.Converters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "benchmarks/run",
        sortOptions = false,
        description =
                "Measures Quorate and its peers, one after another. README.md lists the lines, systems and suites.")
public final class Main implements Callable<Integer> {
    @Mixin
    private Settings settings = new Settings();

    @Option(names = "--systems", split = ",", paramLabel = "SYSTEM", description = "Default: all.")
    private List<Contender> systems = List.of(Contender.values());

    @Option(names = "--runs", description = "With 0, only reports on --out. Default: ${DEFAULT-VALUE}.")
    private int runs = 3;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Adds to the figures there. Default: a new one in benchmarks/target/results.")
    private Path out = Layout.TARGET
            .resolve("results")
            .resolve(LocalDateTime.now(ZoneOffset.UTC)
                    .format(DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT)));

    @Option(
            names = "--class-archive",
            description = "Run 'quorate archive-classes' first. The peers have no such archive.")
    private boolean classArchive;

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    // What a driver is to do. They are given to the processes that this one starts.
    @Option(names = "--drive", hidden = true)
    private @Nullable Contender driven;

    @Option(names = "--session", hidden = true)
    private @Nullable Session session;

    @Option(names = "--suite", hidden = true)
    private @Nullable Suite suite;

    private final List<String> arguments;
    private final List<String> failures = new ArrayList<>();

    private Main(List<String> arguments) {
        this.arguments = arguments;
    }

    public static void main(String[] arguments) {
        Logging.silence();
        System.exit(new CommandLine(new Main(List.of(arguments)))
                .setOverwrittenOptionsAllowed(true)
                .registerConverter(Duration.class, text -> Converters.convert(Duration.class, text))
                .registerConverter(Line.class, text -> Names.parse(Line.class, text))
                .registerConverter(Suite.class, text -> Names.parse(Suite.class, text))
                .registerConverter(Contender.class, text -> Names.parse(Contender.class, text))
                .registerConverter(Session.class, text -> Names.parse(Session.class, text))
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        out = Files.createDirectories(out.toAbsolutePath());
        if (driven != null) {
            drive(driven);
            return 0;
        }
        if (runs > 0) {
            prepare();
        }
        // Each run visits every system, so that a slow spell of the machine falls on all of them.
        for (int run = 1; run <= runs; run++) {
            for (Session each : Session.values()) {
                for (Contender system : systems) {
                    if (!settings.lines(each, system).isEmpty()) {
                        startDriver(run, system, "--session", Names.of(each));
                    }
                }
            }
            for (Suite each : settings.suites()) {
                startDriver(run, Contender.QUORATE, "--suite", Names.of(each));
            }
        }
        System.out.writeBytes(report().getBytes(UTF_8));
        System.out.flush();
        System.err.println("\nThe report, the chart, the raw figures and the servers' logs are in " + out);
        failures.forEach(failure -> System.err.println("Failed: " + failure));
        return failures.isEmpty() ? 0 : 1;
    }

    private void drive(Contender system) throws Exception {
        String task = Names.of(suite == null ? verifyNotNull(session) : suite);
        var driver = new Driver(
                system, settings, new Ledger(out), out.resolve("logs").resolve(Names.of(system) + "-" + task));
        if (suite == null) {
            driver.run(verifyNotNull(session));
        } else {
            driver.run(suite);
        }
    }

    private void prepare() throws Exception {
        if (classArchive) {
            Child.run(new ProcessBuilder(Layout.LAUNCHER, "archive-classes"));
        } else {
            // A full build leaves one behind.
            Files.deleteIfExists(Layout.DISTRIBUTION.resolve("classes.jsa"));
        }
        String setup = "- `%s`, with %s cores and Java %s%s\n"
                .formatted(
                        ("benchmarks/run " + String.join(" ", arguments)).strip(),
                        Runtime.getRuntime().availableProcessors(),
                        Runtime.version(),
                        Optional.ofNullable(System.getenv("QUORATE_JAVA_OPTS"))
                                .map(", and QUORATE_JAVA_OPTS=%s"::formatted)
                                .orElse(""));
        Files.writeString(out.resolve("setup.md"), setup, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private void startDriver(int run, Contender system, String option, String task) throws Exception {
        String title = "run %s of %s, %s, %s".formatted(run, runs, system.title(), task);
        System.err.println("Starting " + title);
        var words = new ArrayList<>(List.of(Main.class.getName()));
        words.addAll(arguments);
        words.addAll(List.of("--out=" + out, "--drive=" + Names.of(system), option + "=" + task));
        if (Child.start(Layout.java(settings.heap, Driver.classPath(system), words)
                                .inheritIO())
                        .awaitExit()
                != 0) {
            failures.add(title);
        }
        report();
    }

    @CanIgnoreReturnValue
    private String report() throws IOException {
        List<Figure> figures = new Ledger(out).read();
        Path setup = out.resolve("setup.md");
        String text = "# Benchmarks\n\n" + (Files.exists(setup) ? Files.readString(setup) : "") + Tables.of(figures);
        Files.writeString(out.resolve("report.md"), text);
        Files.writeString(out.resolve("chart.svg"), Chart.of(figures));
        return text;
    }
}
