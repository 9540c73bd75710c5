package io.quorate.broker.core;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.broker.host.PartitionId;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.EffectiveConfigs;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.TopicRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells the host how an image differs from what it was last told. Used on the host's thread, but for {@link #holdings}. */
final class Briefer {
    private static final Logger LOG = LoggerFactory.getLogger(Briefer.class);

    /**
     * One step of the host's, from the last round's image to this one.
     *
     * @param registered whether the broker's id belongs to this process in the image
     * @param settled the leaderships whose last proposal's outcome the image shows
     * @param orphans the partitions that are not to be dropped, though the image does not give them to this broker
     */
    record Round(
            MetadataImage image, boolean registered, News news, List<LedPartition> settled, Set<PartitionId> orphans) {}

    private static final class HeldTopic {
        final Map<Integer, HeldPartition> partitions = new LinkedHashMap<>();

        @Nullable
        TopicRules rules;
    }

    private final int brokerId;
    private final HostThread host;
    private final Consumer<LedPartition> onWish;
    private final Map<UUID, HeldTopic> held = new LinkedHashMap<>();
    private MetadataImage told = MetadataImage.EMPTY;

    /** What the host listed, until the first round. */
    private Set<PartitionId> listed = Set.of();

    Briefer(int brokerId, HostThread host, Consumer<LedPartition> onWish) {
        this.brokerId = brokerId;
        this.host = host;
        this.onWish = onWish;
    }

    Restart open(OptionalLong cleanEpoch) {
        var stateless = new AtomicBoolean();
        host.call("open", "", to -> {
            listed = new LinkedHashSet<>(to.open());
            stateless.set(to.isStateless());
        });
        return new Restart(brokerId, cleanEpoch, listed, stateless.get());
    }

    /** All that the host has listed or been given, and not been told to let go. To be asked only between rounds. */
    Stream<PartitionId> holdings() {
        return Stream.concat(
                listed.stream(),
                held.entrySet().stream()
                        .flatMap(topic -> topic.getValue().partitions.keySet().stream()
                                .map(index -> new PartitionId(topic.getKey(), index))));
    }

    boolean flush() {
        held.values().forEach(topic -> topic.partitions.values().forEach(HeldPartition::resign));
        var safe = new AtomicBoolean();
        host.call("flush", "", to -> safe.set(to.flush()));
        return safe.get();
    }

    void brief(Round round) {
        MetadataImage image = round.image();
        News news = round.news();
        // First, as a new topic may have taken over the name of one that is gone.
        releaseLost(round);

        if ((news.sharedConfigs || told.broker(brokerId) == null) && image.broker(brokerId) != null) {
            Map<String, String> configs = EffectiveConfigs.of(image, ConfigResources.broker(brokerId));
            host.call("configureBroker", "", to -> to.configureBroker(configs));
        }
        tellTopics(round);
        told = image;
        for (LedPartition led : round.settled()) {
            if (led.settle()) {
                host.call("lead", led.partition().id(), to -> to.lead(led));
            }
        }
    }

    static boolean isAssigned(MetadataImage image, PartitionId id, int brokerId) {
        Topic topic = image.topic(id.topicId());
        return topic != null
                && id.index() >= 0
                && id.index() < topic.partitionCount()
                && topic.partition(id.index()).replicas().contains(brokerId);
    }

    private void releaseLost(Round round) {
        MetadataImage image = round.image();
        var lost = new ArrayList<PartitionId>();
        listed.stream().filter(id -> !isAssigned(image, id, brokerId)).forEach(lost::add);
        listed = Set.of();
        List.copyOf(round.news().anyTopic ? held.keySet() : round.news().topics)
                .forEach(id -> resignLost(image, id, lost));
        int orphans = 0;
        for (PartitionId id : lost) {
            if (round.orphans().contains(id)) {
                orphans++;
                host.call("orphan", id, to -> to.orphan(id));
            } else {
                host.call("drop", id, to -> to.drop(id));
            }
        }
        if (orphans > 0) {
            LOG.warn(
                    "Keeping {} partitions as orphans, as the restored cluster does not give them to this broker",
                    orphans);
        }
    }

    private void resignLost(MetadataImage image, UUID topicId, List<PartitionId> lost) {
        HeldTopic topic = held.get(topicId);
        if (topic == null) {
            return;
        }
        topic.partitions.entrySet().removeIf(entry -> {
            var id = new PartitionId(topicId, entry.getKey());
            boolean isLost = !isAssigned(image, id, brokerId);
            if (isLost) {
                entry.getValue().resign();
                lost.add(id);
            }
            return isLost;
        });
        if (topic.partitions.isEmpty()) {
            held.remove(topicId);
        }
    }

    private void tellTopics(Round round) {
        var states = new PartitionStates(round.image(), brokerId, round.registered());
        var verdicts = new HashMap<Map<String, String>, Boolean>();
        for (UUID id : topicsToVisit(round.image(), round.news())) {
            Topic topic = round.image().topic(id);
            boolean known = held.containsKey(id);
            if (topic == null || (!known && !isAnyOurs(topic))) {
                continue;
            }
            boolean reconfigured = !known || isReconfigured(topic, round, verdicts);
            if (reconfigured) {
                Map<String, String> configs = EffectiveConfigs.of(round.image(), topic, brokerId);
                host.call("configureTopic", topic.name(), to -> to.configureTopic(id, topic.name(), configs));
            }
            if (reconfigured || round.news().mayConcernPartitionsOf(id)) {
                tellPartitions(topic, held.computeIfAbsent(id, added -> new HeldTopic()), states, round.news().brokers);
            }
        }
    }

    private Set<UUID> topicsToVisit(MetadataImage image, News news) {
        var ids = new LinkedHashSet<>(news.topics);
        if (news.anyTopic) {
            image.topics().forEach(topic -> ids.add(topic.id()));
        } else if (news.brokers || news.sharedConfigs) {
            ids.addAll(held.keySet());
        }
        return ids;
    }

    private boolean isAnyOurs(Topic topic) {
        return IntStream.range(0, topic.partitionCount())
                .anyMatch(index -> topic.partition(index).replicas().contains(brokerId));
    }

    /** Topics with the same configs of their own inherit alike, and most have none, so {@code verdicts} saves much. */
    private boolean isReconfigured(Topic topic, Round round, Map<Map<String, String>, Boolean> verdicts) {
        Topic before = verifyNotNull(told.topic(topic.id()));
        BooleanSupplier differ = () -> !EffectiveConfigs.of(round.image(), topic, brokerId)
                .equals(EffectiveConfigs.of(told, before, brokerId));
        return before.configs().equals(topic.configs())
                ? round.news().sharedConfigs && verdicts.computeIfAbsent(topic.configs(), own -> differ.getAsBoolean())
                : differ.getAsBoolean();
    }

    private void tellPartitions(Topic topic, HeldTopic known, PartitionStates states, boolean brokersChanged) {
        TopicRules rules = states.rulesOf(topic);
        boolean anyMayDiffer = brokersChanged || !rules.equals(known.rules);
        known.rules = rules;
        for (int index = 0; index < topic.partitionCount(); index++) {
            Partition partition = topic.partition(index);
            if (partition.replicas().contains(brokerId)) {
                HeldPartition ours = known.partitions.computeIfAbsent(index, added -> new HeldPartition());
                if (anyMayDiffer || !ours.isAt(partition.partitionEpoch())) {
                    ours.tell(states.of(topic, index, rules), host, onWish);
                }
            }
        }
    }
}
