package io.quorate.controller.plan;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.PlanStatuses;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.metadata.Words;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.PlanPreview;
import io.quorate.proto.api.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the moves for a goal: first those that it forces, then those that even out replicas, and then leaders. Only a rebalance
 * moves what it does not have to. The same image and goal give the same moves.
 */
public final class Planner {

    private static final int NO_RACK = -1;

    private final MetadataImage image;
    private final PlanGoal goal;
    private final Map<Integer, Host> hosts = new TreeMap<>();
    private final List<Host> targets = new ArrayList<>();
    private final Map<String, Integer> racks = new HashMap<>();
    private final Set<Integer> targetRacks = new HashSet<>();
    private final Map<String, Integer> factors = new HashMap<>();
    private final Drafts drafts = new Drafts();
    private final Map<Integer, PlanPreview.Load.Builder> loads = new TreeMap<>();

    /**
     * Plans for a {@linkplain Goals#checked checked} goal, with only those brokers taking replicas.
     *
     * @throws Refusal if they are too few
     */
    public Planner(MetadataImage image, PlanGoal goal, Set<Integer> targetIds) {
        this.image = image;
        this.goal = goal;
        for (Broker broker : image.brokers()) {
            Host host = newHost(
                    broker.id(),
                    racks.computeIfAbsent(broker.rack(), _ -> racks.size()),
                    targetIds.contains(broker.id()),
                    goal.getDrainList().contains(broker.id()));
            hosts.put(host.id, host);
            if (host.isTarget) {
                host.position = targets.size();
                targets.add(host);
                targetRacks.add(host.rack);
            }
        }
        goal.getFactorsList().forEach(asked -> factors.put(asked.getTopicId(), asked.getReplicationFactor()));
        survey();
        drafts.forEach(this::force);
        levelKeptReplicas();
        levelReplicas();
        levelLeaders();
    }

    private void survey() {
        Map<ImmutableIntArray, Host[]> shared = new HashMap<>();
        for (Topic topic : image.topics()) {
            int factor = factorFor(topic);
            for (int index = 0; index < topic.partitionCount(); index++) {
                Host[] replicas = shared.computeIfAbsent(
                        topic.partition(index).target(),
                        ids -> ids.stream().mapToObj(this::host).toArray(Host[]::new));
                for (int i = 0; i < replicas.length; i++) {
                    replicas[i].count(i, 1);
                }
                if (goal.getRebalance() || (factor > 0 && factor != replicas.length) || isAnyLeaving(replicas)) {
                    drafts.add(topic, index, replicas, factor);
                }
            }
        }
        for (Host host : hosts.values()) {
            Broker broker = image.broker(host.id);
            loads.put(
                    host.id,
                    PlanPreview.Load.newBuilder()
                            .setBrokerId(host.id)
                            .setRack(broker == null ? "" : broker.rack())
                            .setReplicasBefore(host.replicas)
                            .setLeadersBefore(host.leaders));
        }
    }

    /** 0 if the goal does not say. */
    private int factorFor(Topic topic) {
        return factors.isEmpty() ? 0 : factors.getOrDefault(Uuids.toText(topic.id()), 0);
    }

    /** A rebalance also replaces the replicas of brokers that are no longer registered. */
    private Host host(int id) {
        return hosts.computeIfAbsent(
                id,
                _ -> newHost(
                        id,
                        NO_RACK,
                        false,
                        goal.getRebalance() || goal.getDrainList().contains(id)));
    }

    private Host newHost(int id, int rack, boolean isTarget, boolean isLeaving) {
        drafts.hosts.add(new Host(drafts.hosts.size(), id, rack, isTarget, isLeaving));
        return drafts.hosts.getLast();
    }

    private static boolean isAnyLeaving(Host[] replicas) {
        for (Host replica : replicas) {
            if (replica.isLeaving) {
                return true;
            }
        }
        return false;
    }

    private void force(Draft draft) {
        int factor = factorFor(draft.topic());
        while (factor > 0 && draft.size() > factor) {
            draft.remove(mostDispensable(draft));
        }
        for (int i = 0; i < draft.size(); i++) {
            if (draft.get(i).isLeaving) {
                draft.replace(draft.get(i), bestHome(draft, draft.get(i).rack, draft.size()));
            }
        }
        while (draft.size() < factor) {
            draft.add(bestHome(draft, NO_RACK, factor));
        }
        if (goal.getRebalance() && draft.isFree()) {
            spreadOverRacks(draft);
        }
    }

    private static Host mostDispensable(Draft draft) {
        return Collections.max(
                draft.hosts(),
                Comparator.comparing((Host host) -> host.isLeaving)
                        .thenComparing(host -> !draft.partition().isr().contains(host.id))
                        .thenComparingInt(host -> draft.countIn(host.rack))
                        .thenComparingInt(host -> host.replicas));
    }

    private Host bestHome(Draft draft, int vacatedRack, int factor) {
        Host best = emptiest(draft, vacatedRack);
        if (best == null) {
            throw new Refusal(
                    Reason.INVALID_REPLICATION_FACTOR,
                    "A partition needs %s, and too few brokers are active and not cordoned. Add one, or lower the replication factor."
                            .formatted(Words.count(factor, "replica")));
        }
        return best;
    }

    /** The target with the least load, in the racks that have least of the partition. */
    private @Nullable Host emptiest(Draft draft, int vacatedRack) {
        Host best = null;
        int bestCrowd = Integer.MAX_VALUE;
        for (Host host : targets) {
            int crowd = draft.countIn(host.rack) - (host.rack == vacatedRack ? 1 : 0);
            if ((best == null || crowd < bestCrowd || (crowd == bestCrowd && host.replicas < best.replicas))
                    && !draft.isOn(host)) {
                best = host;
                bestCrowd = crowd;
            }
        }
        return best;
    }

    private void spreadOverRacks(Draft draft) {
        for (int i = draft.size() - 1; i >= 0 && targetRacks.size() > 1; i--) {
            Host from = draft.get(i);
            Host to = draft.countIn(from.rack) > 1 ? emptiest(draft, NO_RACK) : null;
            if (to != null && draft.countIn(to.rack) + 1 < draft.countIn(from.rack)) {
                draft.replace(from, to);
            }
        }
    }

    private void levelKeptReplicas() {
        if (factors.isEmpty()) {
            return;
        }
        var leveller = new Leveller(Leveller.Count.KEPT_REPLICAS, drafts, targets);
        for (Draft draft : drafts) {
            if (draft.size() < draft.partition().replicationFactor()) {
                draft.hosts().forEach(host -> leveller.offer(host, draft));
            }
        }
        leveller.level();
    }

    private void levelReplicas() {
        var leveller = new Leveller(Leveller.Count.REPLICAS, drafts, targets);
        for (Draft draft : drafts) {
            for (int i = 0; i < draft.size(); i++) {
                Host host = draft.get(i);
                if (!draft.partition().replicas().contains(host.id)) {
                    // It is to be made anyway, and so costs nothing to send elsewhere.
                    leveller.offerFirst(host, draft);
                } else if (goal.getRebalance() && draft.isFree()) {
                    leveller.offer(host, draft);
                }
            }
        }
        leveller.level();
    }

    private void levelLeaders() {
        var leveller = new Leveller(Leveller.Count.LEADERS, drafts, targets);
        for (Draft draft : drafts) {
            if (draft.isFree()) {
                leveller.offer(draft.get(0), draft);
            }
        }
        leveller.level();
    }

    /** By topic and partition. */
    public List<PlannedMove> moves() {
        Map<ImmutableIntArray, ImmutableIntArray> shared = new HashMap<>();
        List<PlannedMove> moves = new ArrayList<>();
        for (Draft draft : drafts) {
            Partition partition = draft.partition();
            ImmutableIntArray to = draft.ids();
            boolean leadsAmiss = draft.isFree()
                    && draft.get(0).isTarget
                    && partition.leader() != to.get(0)
                    && partition.isr().contains(to.get(0));
            if (leadsAmiss || !to.equals(partition.target())) {
                moves.add(new PlannedMove(
                        draft.topic().id(),
                        draft.index(),
                        partition.target(),
                        shared.computeIfAbsent(to, same -> same)));
            }
        }
        return moves;
    }

    /** What a plan for the goal would do, were it started on that image. */
    public static PlanPreview preview(MetadataImage image, PlanGoal asked) {
        PlanGoal goal = Goals.checked(image, asked);
        var planner = new Planner(image, goal, Goals.targets(image, goal));
        List<PlannedMove> moves = planner.moves();
        var preview = PlanPreview.newBuilder().setOffset(image.offset()).setPartitions(moves.size());
        int copies = 0;
        for (PlannedMove move : moves) {
            for (int i = 0; i < move.to().length(); i++) {
                copies += move.from().contains(move.to().get(i)) ? 0 : 1;
            }
            if (preview.getMovesCount() < PlanStatuses.MAX_LISTED_MOVES) {
                preview.addMovesBuilder()
                        .setTopic(verifyNotNull(image.topic(move.topicId())).name())
                        .setPartition(move.index())
                        .addAllFrom(move.from().asList())
                        .addAllTo(move.to().asList());
            }
        }
        planner.loads.forEach((id, load) -> preview.addBrokers(
                load.setReplicasAfter(planner.host(id).replicas).setLeadersAfter(planner.host(id).leaders)));
        return preview.setCopies(copies).build();
    }
}
