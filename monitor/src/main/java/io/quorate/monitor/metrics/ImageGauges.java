package io.quorate.monitor.metrics;

import static io.quorate.proto.api.BrokerInfo.State.ACTIVE;
import static io.quorate.proto.api.BrokerInfo.State.FENCED;
import static io.quorate.proto.api.BrokerInfo.State.SHUTTING_DOWN;

import com.google.common.collect.Maps;
import io.quorate.metadata.MetadataImage;
import java.util.List;
import java.util.function.Function;

/** The cluster as one node's image has it. None of these walks the topics or the partitions. */
final class ImageGauges {
    private ImageGauges() {}

    static <T> void addTo(Gauges<T> gauges, Function<T, MetadataImage> image) {
        gauges.number(
                "quorate.offset",
                "The offset of the last record that this node has applied",
                image.andThen(MetadataImage::offset));
        gauges.labelled(
                "quorate.brokers",
                "state",
                "Registered brokers",
                image.andThen(seen -> Maps.toMap(List.of(ACTIVE, FENCED, SHUTTING_DOWN), seen::brokerCount)));
        gauges.number("quorate.topics", "Topics", image.andThen(MetadataImage::topicCount));
        gauges.number("quorate.partitions", "Partitions of all topics", image.andThen(MetadataImage::partitionCount));
        gauges.number(
                "quorate.offline.partitions",
                "Partitions that have no leader",
                image.andThen(MetadataImage::offlineCount));
        gauges.number(
                "quorate.under.replicated.partitions",
                "Partitions that have a replica out of sync",
                image.andThen(MetadataImage::underReplicatedCount));
        gauges.number(
                "quorate.moving.partitions",
                "Partitions that are being reassigned",
                image.andThen(MetadataImage::movingCount));
    }
}
