package io.quorate.cli.admin;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Sets;
import io.quorate.cli.files.TopicFiles;
import io.quorate.cli.files.WantedTopic;
import io.quorate.client.QuorateClient;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.Words;
import io.quorate.proto.api.AddPartitions;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.PlanGoal;
import io.quorate.proto.api.StartPlan;
import io.quorate.proto.api.TopicFactor;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.cli.TopicSpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The writes that would make the cluster's topics those of a file. */
final class TopicDifference {
    /** In the order that they are made. A topic's configs come before its growth, which would fail their condition. */
    enum Action {
        CREATE,
        CONFIGURE,
        GROW,
        PROTECT,
        UNPROTECT,
        REPLICATE,
        DELETE;

        String word() {
            return Ascii.toLowerCase(name());
        }
    }

    /** One write. {@code place} gives the start of an error about it. */
    record Step(
            String topic,
            String detail,
            Function<Failure, String> place,
            Function<QuorateClient, CompletableFuture<WriteResult>> write) {}

    private final ListMultimap<Action, Step> steps =
            MultimapBuilder.enumKeys(Action.class).arrayListValues().build();
    private final PlanGoal.Builder goal = PlanGoal.newBuilder();
    /** The wanted factors of the topics that have partitions on the move. */
    private final Set<TopicFactor> moving = new HashSet<>();

    private boolean unsetsConfigs;

    TopicDifference(List<WantedTopic> file, List<TopicInfo> cluster, boolean prune) {
        Map<String, TopicInfo> others = new TreeMap<>(Maps.uniqueIndex(cluster, TopicInfo::getName));
        for (WantedTopic wanted : file) {
            TopicInfo present = others.remove(wanted.spec().getName());
            if (present == null) {
                create(wanted);
            } else {
                compare(wanted, present);
            }
        }
        others.values().stream()
                .filter(topic -> prune && !TopicFiles.isInternal(topic.getName()))
                .forEach(this::delete);
    }

    List<Step> steps(Action action) {
        return steps.get(action);
    }

    /** What the {@link Action#REPLICATE} steps come to. They share one plan, so their own writes only check them. */
    PlanGoal goal() {
        return goal.build();
    }

    boolean unsetsConfigs() {
        return unsetsConfigs;
    }

    boolean involvesMoves() {
        return goal.getFactorsCount() > 0 || !moving.isEmpty();
    }

    /** Drops the steps that a running plan is making, as after an earlier apply. True if it has any of the file's work. */
    boolean leaveTo(PlanGoal running) {
        Set<TopicFactor> underWay = running.getFactorsList().stream()
                .map(factor -> factor.toBuilder().clearTopicId().build())
                .collect(Collectors.toSet());
        if (goal.getFactorsCount() == 0) {
            return !Collections.disjoint(underWay, moving);
        }
        if (!underWay.containsAll(goal.getFactorsList())) {
            return false;
        }
        steps.get(Action.REPLICATE).clear();
        return true;
    }

    private void add(
            Action action,
            WantedTopic wanted,
            String key,
            String detail,
            Function<QuorateClient, CompletableFuture<WriteResult>> write) {
        steps.put(action, new Step(wanted.spec().getName(), detail, refusal -> wanted.placeFor(key, refusal), write));
    }

    private void create(WantedTopic wanted) {
        TopicSpec spec = wanted.spec();
        var topic = CreateTopic.newBuilder().setName(spec.getName()).putAllConfigs(spec.getConfigsMap());
        List<String> details = new ArrayList<>();
        if (spec.hasPartitions()) {
            topic.setPartitions(spec.getPartitions());
            details.add(Words.count(spec.getPartitions(), "partition"));
        }
        if (spec.hasReplicationFactor()) {
            topic.setReplicationFactor(spec.getReplicationFactor());
            details.add(Words.count(spec.getReplicationFactor(), "replica"));
        }
        spec.getConfigsMap().forEach((key, value) -> details.add(key + "=" + value));
        if (spec.getProtected()) {
            details.add("protected");
        }
        add(
                Action.CREATE,
                wanted,
                "",
                String.join(", ", details),
                client -> client.createTopic(
                        topic.setProtected(spec.getProtected()).build()));
    }

    private void compare(WantedTopic wanted, TopicInfo info) {
        TopicSpec spec = wanted.spec();
        TopicSpec present = TopicFiles.specOf(info);
        String name = spec.getName();
        configure(wanted, present, info.getChangedAt());
        if (spec.hasPartitions() && spec.getPartitions() != present.getPartitions()) {
            var growth = AddPartitions.newBuilder()
                    .setTopic(name)
                    .setTotal(spec.getPartitions())
                    .build();
            add(
                    Action.GROW,
                    wanted,
                    TopicFiles.PARTITIONS,
                    present.getPartitions() + " -> " + Words.count(spec.getPartitions(), "partition"),
                    client -> client.addPartitions(growth));
        }
        if (spec.hasProtected() && spec.getProtected() != present.getProtected()) {
            add(
                    spec.getProtected() ? Action.PROTECT : Action.UNPROTECT,
                    wanted,
                    "",
                    "",
                    client -> client.protectTopic(name, spec.getProtected()));
        }
        var factor = TopicFactor.newBuilder()
                .setTopic(name)
                .setReplicationFactor(spec.getReplicationFactor())
                .build();
        if (info.getPartitionsList().stream()
                .anyMatch(partition -> partition.getAddingCount() + partition.getRemovingCount() > 0)) {
            moving.add(factor);
        }
        if (spec.hasReplicationFactor()
                && (!present.hasReplicationFactor() || spec.getReplicationFactor() != present.getReplicationFactor())) {

            goal.addFactors(factor);
            var alone = StartPlan.newBuilder()
                    .setGoal(PlanGoal.newBuilder().addFactors(factor))
                    .build();
            add(
                    Action.REPLICATE,
                    wanted,
                    TopicFiles.FACTOR,
                    (present.hasReplicationFactor() ? present.getReplicationFactor() : "mixed") + " -> "
                            + Words.count(spec.getReplicationFactor(), "replica"),
                    client -> client.dryRun().startPlan(alone));
        }
    }

    private void configure(WantedTopic wanted, TopicSpec present, long changedAt) {
        var edits = AlterConfigs.newBuilder()
                .setResource(ConfigResources.topic(present.getName()))
                .setIfChangedAt(changedAt);
        Map<String, String> before = present.getConfigsMap();
        Map<String, String> after = wanted.spec().getConfigsMap();
        List<String> details = new ArrayList<>();
        for (String key : new TreeSet<>(Sets.union(before.keySet(), after.keySet()))) {
            if (!Objects.equals(before.get(key), after.get(key))) {
                ConfigEdit.Builder edit = edits.addEditsBuilder().setKey(key);
                Optional.ofNullable(after.get(key)).ifPresent(edit::setValue);
                unsetsConfigs |= !edit.hasValue();
                details.add(
                        key + ": " + before.getOrDefault(key, "(unset)") + " -> " + after.getOrDefault(key, "(unset)"));
            }
        }
        if (!details.isEmpty()) {
            add(Action.CONFIGURE, wanted, "", String.join(", ", details), client -> client.alterConfigs(edits.build()));
        }
    }

    private void delete(TopicInfo topic) {
        var deletion = DeleteTopic.newBuilder()
                .setId(topic.getId())
                .setIfChangedAt(topic.getChangedAt())
                .build();
        steps.put(
                Action.DELETE,
                new Step(
                        topic.getName(),
                        Words.count(topic.getPartitionsCount(), "partition"),
                        _ -> "--prune: ",
                        client -> client.deleteTopic(deletion)));
    }
}
