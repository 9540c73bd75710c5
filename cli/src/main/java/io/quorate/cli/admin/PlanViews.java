package io.quorate.cli.admin;

import com.google.common.base.Ascii;
import io.quorate.cli.console.Table;
import io.quorate.cli.console.Text;
import io.quorate.metadata.Words;
import io.quorate.proto.api.Move;
import io.quorate.proto.api.PlanPreview;
import io.quorate.proto.api.PlanStatus;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;

/** Plans of moves, for people. */
final class PlanViews {
    private PlanViews() {}

    static void preview(PlanPreview preview, PrintWriter out) {
        var loads = new Table("BROKER", "RACK", "REPLICAS", "LEADERS").omitIfEmpty("RACK");
        preview.getBrokersList()
                .forEach(load -> loads.add(
                        load.getBrokerId(),
                        load.getRack(),
                        change(load.getReplicasBefore(), load.getReplicasAfter()),
                        change(load.getLeadersBefore(), load.getLeadersAfter())));
        loads.print(out);
        out.println();
        moves(preview.getMovesList()).printSummary(out, preview.getPartitions());
    }

    static void status(PlanStatus status, PrintWriter out) {
        if (status.getState() == PlanStatus.State.NO_PLAN) {
            Views.conclude("There has been no plan", status.getOffset(), out);
            return;
        }
        moves(status.getMovesList()).printSummary(out, status.getInFlight());
        status.getWaitingForList().forEach(line -> out.println(Text.escape(line)));
        Views.conclude(
                "The " + (status.getAutomatic() ? "automatic " : "") + "plan to "
                        + Words.of(status.getPlan().getGoal()) + " is "
                        + Ascii.toLowerCase(status.getState().name()) + ": " + progress(status) + ",",
                status.getOffset(),
                out);
    }

    static String progress(PlanStatus status) {
        return String.format(Locale.ROOT, "%,d of %s", status.getDone(), Words.count(status.getTotal(), "partition"));
    }

    private static Table moves(List<Move> moves) {
        var table = new Table("TOPIC", "PARTITION", "FROM", "TO");
        moves.forEach(move -> table.add(move.getTopic(), move.getPartition(), move.getFromList(), move.getToList()));
        return table;
    }

    private static String change(int before, int after) {
        return before == after ? Integer.toString(before) : before + " -> " + after;
    }
}
