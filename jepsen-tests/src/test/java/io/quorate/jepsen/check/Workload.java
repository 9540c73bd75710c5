package io.quorate.jepsen.check;

import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeCluster;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ElectLeaders;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.Write;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** Random calls that contend for a few topics. A write that sets anything sets a tag of its own, by which it is found in the log. */
public final class Workload {
    public static final String TAG = "app.tag";

    /** A key that writes set and unset beside their tags. */
    static final String TRANSIENT = "app.transient";

    private static final List<String> TOPICS = List.of("a", "b", "c", "d");
    private static final ConfigResource CLUSTER =
            ConfigResource.newBuilder().setType(ConfigResource.Type.CLUSTER).build();
    private static final List<List<Integer>> PLACEMENTS = List.of(List.of(1), List.of(3, 2), List.of(2, 1, 3));

    private final String client;
    private final RandomGenerator random;
    private final Map<String, Long> changedAt = new HashMap<>();
    private long lastOffset;
    private int tags;

    /** The client's name must be unique in a run, and brokers 1 to 3 must exist. */
    public Workload(String client, RandomGenerator random) {
        this.client = client;
        this.random = random;
    }

    /** The tag that a write sets, or null. */
    static String tagOf(Write write) {
        return write.hasAlterConfigs()
                ? write.getAlterConfigs().getEdits(0).getValue()
                : write.getCreateTopic().getConfigsMap().get(TAG);
    }

    /** The highest offset that a write of this client's has returned. */
    public long lastOffset() {
        return lastOffset;
    }

    public void learnFrom(Reply reply) {
        lastOffset = Math.max(lastOffset, reply.getResult().getOffset());
        reply.getAnswer()
                .getTopicDescriptions()
                .getTopicsList()
                .forEach(topic -> changedAt.put(topic.getName(), topic.getChangedAt()));
    }

    public Request next() {
        return random.nextInt(100) < 60 ? request(anyWrite().setDryRun(random.nextInt(30) == 0)) : anyRead();
    }

    public Request setClusterTag() {
        return request(Write.newBuilder()
                .setAlterConfigs(tagged(AlterConfigs.newBuilder().setResource(CLUSTER))));
    }

    public Request readClusterTag() {
        return Request.newBuilder()
                .setRead(Read.newBuilder()
                        .setDescribeConfigs(DescribeConfigs.newBuilder().setResource(CLUSTER)))
                .build();
    }

    private Write.Builder anyWrite() {
        String topic = pick(TOPICS);
        int roll = random.nextInt(100);
        if (roll < 25) {
            return setTag(AlterConfigs.newBuilder().setResource(CLUSTER));
        } else if (roll < 45) {
            var edits = AlterConfigs.newBuilder()
                    .setResource(ConfigResource.newBuilder()
                            .setType(ConfigResource.Type.TOPIC)
                            .setName(topic));
            return setTag(
                    random.nextBoolean() && changedAt.containsKey(topic)
                            ? edits.setIfChangedAt(changedAt.get(topic))
                            : edits);
        } else if (roll < 72) {
            return Write.newBuilder()
                    .setCreateTopic(CreateTopic.newBuilder()
                            .setName(topic)
                            .setPartitions(1 + random.nextInt(4))
                            .setReplicationFactor(1 + random.nextInt(3))
                            .putConfigs(TAG, nextTag()));
        } else if (roll < 86) {
            return Write.newBuilder().setDeleteTopic(DeleteTopic.newBuilder().setName(topic));
        } else if (roll < 96) {
            var move = ReassignPartition.newBuilder().setTopic(topic);
            return Write.newBuilder()
                    .setReassignPartition(
                            roll < 88
                                    ? move.setCancel(true)
                                    : move.setTarget(Replicas.newBuilder().addAllBrokers(pick(PLACEMENTS))));
        }
        return Write.newBuilder().setElectLeaders(ElectLeaders.newBuilder().setUnclean(roll == 99));
    }

    private Request anyRead() {
        Read.Builder read = switch (random.nextInt(5)) {
            case 0 -> Read.newBuilder().setDescribeCluster(DescribeCluster.getDefaultInstance());
            case 1, 2 ->
                Read.newBuilder().setDescribeTopics(DescribeTopics.newBuilder().addNames(pick(TOPICS)));
            default -> readClusterTag().getRead().toBuilder();
        };
        int roll = random.nextInt(100);
        return Request.newBuilder()
                .setRead(roll < 15 ? read.setAtLeast(lastOffset) : roll < 30 ? read.setStale(true) : read)
                .build();
    }

    /** Of any kind, with or without filters. */
    public Watch anyWatch() {
        var watch = Watch.newBuilder();
        switch (random.nextInt(4)) {
            case 0 -> watch.setImage(true);
            case 1 -> watch.setAfterOffset(random.nextLong(-1, lastOffset + 1));
            case 2 -> watch.setAfterOffset(lastOffset);
            default -> {}
        }
        if (random.nextInt(10) < 3) {
            watch.addTopics("a");
        }
        if (random.nextInt(10) < 2) {
            watch.addTypes(Change.Type.TOPIC_DELETED).addTypes(Change.Type.BROKER_FENCED);
        }
        return watch.build();
    }

    private Write.Builder setTag(AlterConfigs.Builder edits) {
        String tag = tagged(edits).getEdits(0).getValue();
        switch (random.nextInt(6)) {
            case 0 -> edits.addEdits(ConfigEdit.newBuilder().setKey(TRANSIENT).setValue(tag));
            case 1, 2 -> edits.addEdits(ConfigEdit.newBuilder().setKey(TRANSIENT));
            default -> {}
        }
        return Write.newBuilder().setAlterConfigs(edits);
    }

    private AlterConfigs.Builder tagged(AlterConfigs.Builder edits) {
        return edits.addEdits(ConfigEdit.newBuilder().setKey(TAG).setValue(nextTag()));
    }

    private String nextTag() {
        return client + "-" + ++tags;
    }

    private static Request request(Write.Builder write) {
        return Request.newBuilder().setWrite(write).build();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
