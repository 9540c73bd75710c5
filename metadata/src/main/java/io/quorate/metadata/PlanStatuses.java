package io.quorate.metadata;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.log.MoveRecord;
import io.quorate.proto.log.PlanProgressRecord;
import io.quorate.proto.log.PlanRecord;
import java.util.List;

/** Says how far the plan of moves has come, and what it is waiting for. */
public final class PlanStatuses {
    public static final int MAX_LISTED_MOVES = 1_000;

    private PlanStatuses() {}

    public static PlanStatus of(MetadataImage image) {
        PlanRecord plan = image.standing().plan();
        PlanProgressRecord progress = image.standing().planProgress();
        List<MoveRecord> moves = image.standing().moves();
        var status = PlanStatus.newBuilder()
                .setOffset(image.offset())
                .setId(plan.getId())
                .setState(progress.getState())
                .setPlan(plan.getPlan())
                .setAutomatic(plan.getAutomatic())
                .setTotal(progress.getTotal())
                .setDone(progress.getDone())
                .setInFlight(moves.size());
        Multiset<Integer> awaited = TreeMultiset.create();
        boolean copying = false;
        for (MoveRecord move : moves) {
            Topic topic = image.topic(Uuids.fromProto(move.getTopicId()));
            if (topic == null) {
                continue;
            }
            Partition partition = topic.partition(move.getPartition());
            move.getToList().stream()
                    .filter(id -> !partition.isr().contains(id))
                    .forEach(awaited::add);
            copying |= partition.leader() != Partition.NO_LEADER
                    && partition.adding().asList().stream()
                            .anyMatch(id -> !partition.isr().contains(id) && image.isActive(id));
            if (status.getMovesCount() < MAX_LISTED_MOVES) {
                status.addMovesBuilder()
                        .setTopic(topic.name())
                        .setPartition(move.getPartition())
                        .addAllFrom(move.getFromList())
                        .addAllTo(move.getToList());
            }
        }
        if (!progress.getObstacle().isEmpty()) {
            status.addWaitingFor(progress.getObstacle());
        }
        for (int id : awaited.elementSet()) {

            status.addWaitingFor("Broker %d %s %s."
                    .formatted(
                            id,
                            image.isActive(id) ? "is catching up on" : "is down, and is needed for",
                            Words.count(awaited.count(id), "partition")));
        }
        return status.setStalled(!copying && status.getWaitingForCount() > 0).build();
    }
}
