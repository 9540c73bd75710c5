package io.quorate.benchmarks.quorate;

import static com.google.common.base.Verify.verify;

import com.google.common.collect.ImmutableList;
import io.grpc.InsecureChannelCredentials;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.Rpc;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.MetadataReply;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.PartitionInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Kills one of three real brokers, and asks the other two until neither names it as a leader. */
public final class BrokerFault {
    private static final String TOPIC = "orders";
    private static final int PARTITIONS = 30;

    private BrokerFault() {}

    public static void measure(QuorateCluster cluster, Settings settings, Notes notes) throws Exception {
        cluster.start();
        List<QuorateCluster.BrokerProcess> brokers = cluster.startBrokers(0, 3);
        long created = Time.await(cluster.admin().createTopic(QuorateCluster.newTopic(TOPIC, PARTITIONS)))
                .getOffset();
        Time.await(cluster.admin().awaitBrokers(created));
        cluster.writer(1).measure(1, Duration.ZERO, settings.warmup.dividedBy(5));
        QuorateCluster.BrokerProcess victim = brokers.get(0);
        var caches = new ArrayList<BrokerMetadataGrpc.BrokerMetadataBlockingStub>();
        for (QuorateCluster.BrokerProcess survivor : brokers.subList(1, brokers.size())) {
            var cache = BrokerMetadataGrpc.newBlockingStub(
                    cluster.own(new Rpc(survivor.address(), InsecureChannelCredentials.create()))
                            .channel());
            verify(leaders(cache).contains(victim.id()), "the broker leads nothing");
            caches.add(cache);
        }
        victim.process().kill();
        notes.add(
                Line.BROKER_KILL,
                Time.millis(() -> Time.until(
                        "the caches show new leaders",
                        5,
                        () -> caches.stream()
                                .flatMap(cache -> leaders(cache).stream())
                                .allMatch(leader -> leader >= 0 && leader != victim.id()))));
    }

    private static List<Integer> leaders(BrokerMetadataGrpc.BrokerMetadataBlockingStub cache) {
        MetadataReply reply = ImmutableList.copyOf(cache.describe(
                        MetadataRequest.newBuilder().addTopics(TOPIC).build()))
                .get(0);
        return reply.getMetadata().getTopics(0).getPartitionsList().stream()
                .map(PartitionInfo::getLeader)
                .toList();
    }
}
