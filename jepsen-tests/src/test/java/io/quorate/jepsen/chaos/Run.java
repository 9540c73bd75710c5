package io.quorate.jepsen.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.google.common.base.VerifyException;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.quorate.proto.api.ChangeBatch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.ToLongFunction;

/** One run from start to report. Its directory keeps the history, the timeline, the logs and, if it fails, the data. */
final class Run {
    private final Plan plan;
    private final Stage stage;
    private final List<String> problems = new ArrayList<>();
    private long recoveryMs = -1;

    private Run(Plan plan, Stage stage) {
        this.plan = plan;
        this.stage = stage;
    }

    static Report of(Plan plan, Path directory) throws IOException {
        if (Files.exists(directory)) {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Files.createDirectories(directory);
        var history = new History();
        Report report;
        try (var network = new Network();
                var fleet = new Fleet(directory, network, plan.size());
                var witnesses = new Witnesses(history);
                var operator = new Operator(fleet, witnesses)) {
            report = new Run(plan, new Stage(fleet, network, operator, witnesses, history)).play();
        }
        Files.write(directory.resolve("history.txt"), history.lines());
        Files.writeString(directory.resolve("summary.txt"), report.summary());
        Files.writeString(directory.resolve("timeline.html"), new Timeline(report).html());
        if (report.problems().isEmpty()) {
            MoreFiles.deleteRecursively(directory.resolve("data"), RecursiveDeleteOption.ALLOW_INSECURE);
        }
        return report;
    }

    private Report play() {
        var random = new SplittableRandom(plan.seed());
        Witnesses witnesses = stage.witnesses();
        attempt(() -> {
            start(random.split());
            new Nemesis(plan, stage, random.split()).run();
            long healedMs = stage.history().nowMs();
            Convergence.await(stage);
            recoveryMs = stage.history().nowMs() - healedMs;
        });
        // A run that has failed may hold worse, so it is checked all the same.
        attempt(() -> {
            witnesses.stopCalling();
            witnesses.awaitRecorded(stage.operator().view().getOffset());
        });
        witnesses.close();
        stage.fleet().close();
        problems.addAll(0, stage.fleet().problems());
        attempt(witnesses.evidence::check);
        if (problems.isEmpty()) {
            attempt(this::checkThatItTestedSomething);
        }
        return new Report(plan, stage.history(), figures(), problems);
    }

    private void start(SplittableRandom random) {
        Fleet fleet = stage.fleet();
        fleet.start(fleet.voters());
        ChangeBatch first = stage.operator().firstBatch();
        stage.witnesses().run(() -> stage.witnesses().evidence.startWith(first));
        fleet.voters().forEach(stage.witnesses()::record);
        fleet.start(fleet.brokers);
        stage.operator().awaitVoters();
        Convergence.awaitBrokers(stage);
        // From here on, a blank disk needs a snapshot.
        stage.operator().flood();
        stage.witnesses().startCalling(fleet, stage.network(), random);
    }

    private void checkThatItTestedSomething() {
        figures().forEach((what, count) -> assertThat(count).as(what).isPositive());
    }

    /** A run that passes has some of each. */
    private Map<String, Long> figures() {
        var figures = new LinkedHashMap<String, Long>();
        figures.put("writes acknowledged", stage.history().acknowledgedWrites());
        figures.put("reads answered", stage.history().answeredReads());
        figures.put("batches in the log", (long)
                stage.witnesses().evidence.ledger.batches().size());
        figures.put("batches watched", stage.history().watchBatches());
        figures.put(
                "caches read",
                stage.witnesses().pollers.stream()
                        .mapToLong(CachePoller::answers)
                        .sum());
        figures.put("leaders elected", (long) stage.history().reigns().size());
        figures.put("snapshots installed", sumOverControllers(node -> node.timesLogged("by snapshot")));
        figures.put("damaged disks set aside", sumOverControllers(Node::damageFound));
        figures.put("repairs", sumOverControllers(node -> node.timesLogged("is getting its vote back")));
        figures.put("changes of voters", stage.operator().changesOfVoters());
        figures.put("ms to converge", recoveryMs);
        return figures;
    }

    private long sumOverControllers(ToLongFunction<Node> count) {
        return stage.fleet().controllersEver().stream().mapToLong(count).sum();
    }

    private void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | AssertionError e) {
            problems.add(e instanceof VerifyException ? e.getMessage() : Throwables.getStackTraceAsString(e));
        }
    }
}
