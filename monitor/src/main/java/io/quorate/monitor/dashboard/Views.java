package io.quorate.monitor.dashboard;

import com.google.common.base.Ascii;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import io.quorate.metadata.Broker;
import io.quorate.metadata.Infos;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.PlanStatuses;
import io.quorate.metadata.Topic;
import io.quorate.metadata.TopicRules;
import io.quorate.metadata.Words;
import io.quorate.metadata.access.Permissions;
import io.quorate.metadata.access.Visibility;
import io.quorate.proto.api.PlanStatus;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.server.core.observe.Vitals;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** What one caller sees of one reading, in records that become JSON. Totals cover every topic, as the metrics do. */
final class Views {
    private static final int MAX_TOPICS = 40;
    private static final int MAX_UNHEALTHY = 50;
    private static final int MAX_MOVES = 8;
    private static final int MAX_FEED_ROWS = 50;

    /** Worst first. */
    enum Health {
        OFFLINE,
        BELOW_MINIMUM,
        UNDER_REPLICATED,
        MOVING,
        HEALTHY
    }

    record Member(int id, String address, String role, boolean reachable, long lag) {}

    record Quorum(String clusterId, int leaderId, long term, String ownRole, List<Member> members) {}

    record BrokerRow(int id, String address, String rack, String state, boolean cordoned, int replicas, int leaders) {}

    record Totals(int topics, int partitions, int offline, int underReplicated, int moving) {}

    record PartitionRow(
            String topic, int index, Health health, int leader, List<Integer> replicas, List<Integer> isr) {}

    record TopicRow(String name, int partitions, int factor, boolean isProtected, Map<Health, Integer> health) {}

    record MoveRow(String topic, int partition, List<Integer> from, List<Integer> to) {}

    record Plan(
            String goal,
            String state,
            boolean automatic,
            int done,
            int total,
            int inFlight,
            List<String> waitingFor,
            List<MoveRow> moves) {}

    record Overview(
            long offset,
            boolean current,
            Quorum quorum,
            List<BrokerRow> brokers,
            Totals totals,
            List<PartitionRow> unhealthy,
            List<TopicRow> topics,
            boolean moreTopics,
            Plan plan,
            List<Pulse.Sample> samples,
            List<Feed.Row> feed) {}

    record TopicView(String name, Map<String, String> configs, List<PartitionRow> partitions) {}

    private final Vitals vitals;
    private final MetadataImage image;
    private final Pulse pulse;
    private final Principal caller;
    private final Visibility visibility;

    Views(Vitals vitals, Pulse pulse, Principal caller) {
        this.vitals = vitals;
        this.image = vitals.image();
        this.pulse = pulse;
        this.caller = caller;
        this.visibility = new Visibility(caller, image);
    }

    Overview overview(String search) {
        String wanted = Ascii.toLowerCase(search.strip());
        List<TopicRow> topics = Streams.stream(image.topics())
                .filter(topic -> Ascii.toLowerCase(topic.name()).contains(wanted) && visibility.shows(topic.name()))
                .limit(MAX_TOPICS + 1)
                .map(this::rowOf)
                .toList();
        var totals = new Totals(
                image.topicCount(),
                image.partitionCount(),
                image.offlineCount(),
                image.underReplicatedCount(),
                image.movingCount());
        return new Overview(
                image.offset(),
                vitals.current(),
                quorum(),
                Lists.transform(image.brokers(), this::rowOf),
                totals,
                unhealthy(),
                topics.subList(0, Math.min(topics.size(), MAX_TOPICS)),
                topics.size() > MAX_TOPICS,
                plan(),
                pulse.samples(),
                pulse.feed().rowsFor(visibility, MAX_FEED_ROWS));
    }

    TopicView topic(String name) {
        Permissions.requireDescribe(caller, List.of(name), image);
        Topic topic = Lookups.topic(image, name);
        TopicRules rules = TopicRules.of(image, topic);
        return new TopicView(
                name,
                visibility.showsConfigsOf(name) ? new TreeMap<>(topic.configs()) : Map.of(),
                IntStream.range(0, topic.partitionCount())
                        .mapToObj(index -> rowOf(topic, index, rules))
                        .toList());
    }

    private Quorum quorum() {
        QuorumStatus status = vitals.quorum();
        return new Quorum(
                status.getClusterId(),
                status.getLeaderId(),
                status.getTerm(),
                vitals.role().name(),
                Lists.transform(
                        status.getMembersList(),
                        member -> new Member(
                                member.getId(),
                                member.getAddress(),
                                member.getRole().name(),
                                member.getReachable(),
                                member.getLag())));
    }

    private Plan plan() {
        PlanStatus status = PlanStatuses.of(image);
        List<MoveRow> moves = visibility.filter(status).getMovesList().stream()
                .limit(MAX_MOVES)
                .map(move -> new MoveRow(move.getTopic(), move.getPartition(), move.getFromList(), move.getToList()))
                .toList();
        return new Plan(
                Words.of(status.getPlan().getGoal()),
                status.getState().name(),
                status.getAutomatic(),
                status.getDone(),
                status.getTotal(),
                status.getInFlight(),
                status.getWaitingForList(),
                moves);
    }

    /** The worst few. It walks the partitions only if the image's counts say that there is something to find. */
    private List<PartitionRow> unhealthy() {
        ListMultimap<Health, PartitionRow> worst =
                MultimapBuilder.enumKeys(Health.class).arrayListValues().build();
        for (Topic topic :
                image.offlineCount() + image.underReplicatedCount() == 0 ? List.<Topic>of() : image.topics()) {
            TopicRules rules = TopicRules.of(image, topic);
            for (int index = 0; index < topic.partitionCount(); index++) {
                Health health = healthOf(topic.partition(index), rules);
                if (health.compareTo(Health.MOVING) < 0 && worst.get(health).size() < MAX_UNHEALTHY) {
                    if (!visibility.shows(topic.name())) {
                        break;
                    }
                    worst.put(health, rowOf(topic, index, rules));
                }
            }
        }
        return worst.values().stream().limit(MAX_UNHEALTHY).toList();
    }

    private static Health healthOf(Partition partition, TopicRules rules) {
        if (partition.leader() == Partition.NO_LEADER) {
            return Health.OFFLINE;
        }
        if (partition.underReplicated()) {
            return rules.acceptsWrites(partition.isr(), partition.replicas())
                    ? Health.UNDER_REPLICATED
                    : Health.BELOW_MINIMUM;
        }
        return partition.moving() ? Health.MOVING : Health.HEALTHY;
    }

    private BrokerRow rowOf(Broker broker) {
        return new BrokerRow(
                broker.id(),
                broker.address(),
                broker.rack(),
                Infos.of(broker).getState().name(),
                broker.cordoned(),
                image.replicaCount(broker.id()),
                image.leaderCount(broker.id()));
    }

    private TopicRow rowOf(Topic topic) {
        TopicRules rules = TopicRules.of(image, topic);
        Map<Health, Integer> counts = new EnumMap<>(Health.class);
        IntStream.range(0, topic.partitionCount())
                .forEach(index -> counts.merge(healthOf(topic.partition(index), rules), 1, Integer::sum));
        return new TopicRow(
                topic.name(), topic.partitionCount(), topic.replicationFactor(), topic.isProtected(), counts);
    }

    private static PartitionRow rowOf(Topic topic, int index, TopicRules rules) {
        Partition partition = topic.partition(index);
        return new PartitionRow(
                topic.name(),
                index,
                healthOf(partition, rules),
                partition.leader(),
                partition.replicas().asList(),
                partition.isr().asList());
    }
}
