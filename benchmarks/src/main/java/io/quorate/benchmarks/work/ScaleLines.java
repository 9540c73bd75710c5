package io.quorate.benchmarks.work;

import static com.google.common.base.Preconditions.checkArgument;

import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.report.Notes;
import java.util.Collections;
import java.util.List;

/** The lines on a large cluster. Each step rests on those before it, so all run up to the last that is wanted. */
public final class ScaleLines {
    public static final int PARTITIONS_PER_TOPIC = 100;

    private static final int TOPICS_PER_CALL = 50;

    private ScaleLines() {}

    public static void measure(ControlPlane cluster, List<Line> lines, Settings settings, Notes notes)
            throws Exception {
        Line last = Collections.max(lines);
        cluster.start();
        PlayedBrokers brokers = PlayedBrokers.join(cluster);
        long term = cluster.term();
        notes.add(Line.CREATE, create(cluster, settings.partitions));
        if (last == Line.CREATE) {
            return;
        }
        settle(cluster, settings);
        long elections = cluster.term() - term;
        notes.add(Line.HEAP, cluster.server(cluster.awaitLeader()).liveHeapMib());
        if (last == Line.HEAP) {
            return;
        }
        settle(cluster, settings);
        // The collection that weighs the heap stops the leader, so an election then is the harness's doing.
        term = cluster.term();
        notes.add(Line.FENCE, brokers.fenceOne());
        settle(cluster, settings);
        elections += cluster.term() - term;
        notes.add("Elections", "", (double) elections, notes.system() == Contender.QUORATE ? 0 : Double.NaN);
        cluster.audit(PlayedBrokers.FENCED, notes);
        if (last == Line.RESTART) {
            notes.add(Line.RESTART, restart(cluster));
        }
    }

    /** One call at a time. Returns the seconds. */
    public static double create(ControlPlane cluster, int partitions) throws Exception {
        int perCall = TOPICS_PER_CALL * PARTITIONS_PER_TOPIC;
        checkArgument(partitions > 0 && partitions % perCall == 0, "The partitions must be a multiple of %s.", perCall);
        Operation creator = cluster.creator(1, TOPICS_PER_CALL, PARTITIONS_PER_TOPIC);
        return Time.seconds(() -> {
            for (int call = 0; call < partitions / perCall; call++) {
                Time.await(creator.get());
            }
        });
    }

    public static double restart(Cluster cluster) throws Exception {
        cluster.killAll();
        return Time.seconds(cluster::start);
    }

    /** Leaves time for followers to apply what they have, and for snapshots. */
    public static void settle(Cluster cluster, Settings settings) throws Exception {
        cluster.awaitLeader();
        Thread.sleep(settings.duration.toMillis());
    }
}
