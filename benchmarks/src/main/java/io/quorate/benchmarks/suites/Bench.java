package io.quorate.benchmarks.suites;

import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.quorate.QuorateCluster;
import io.quorate.benchmarks.report.Ledger;
import io.quorate.benchmarks.report.Notes;
import java.nio.file.Path;

/** What a suite works with. */
public record Bench(Settings settings, Ledger ledger, Path directory) {
    Notes notes(String heading) {
        return new Notes(ledger, Contender.QUORATE, heading);
    }

    /** Not yet started. */
    QuorateCluster cluster(int controllers, boolean tls) throws Exception {
        return new QuorateCluster(new Workspace(directory, settings), controllers, tls);
    }

    /** Not yet started. */
    QuorateCluster cluster() throws Exception {
        return cluster(3, false);
    }
}
