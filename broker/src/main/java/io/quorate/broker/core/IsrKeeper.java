package io.quorate.broker.core;

import io.quorate.client.core.Calls;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataDelta;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AlterIsr;
import io.quorate.proto.api.IsrChange;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;

/**
 * Brings replicas back into the in-sync sets of the partitions that this broker leads. These brokers hold no data, so a
 * replica is in sync whenever its broker is active.
 */
final class IsrKeeper {
    private static final int CHANGES_PER_REQUEST = 5000;
    private static final int MEMBERS_PER_REQUEST = 100_000;

    private final Calls calls;
    private final Set<UUID> unchecked = new LinkedHashSet<>();
    private boolean allUnchecked;
    private boolean inFlight;

    /** The cache must show the last request's outcome first, or the next would name outdated epochs. */
    private long awaitedOffset;

    IsrKeeper(Calls calls) {
        this.calls = calls;
    }

    void onChange(MetadataDelta delta) {
        unchecked.addAll(delta.changedTopics());
        allUnchecked |= !delta.changedBrokers().isEmpty();
    }

    void tick(MetadataImage image, Broker self) {
        if (inFlight || image.offset() < awaitedOffset) {
            return;
        }
        if (allUnchecked) {
            allUnchecked = false;
            image.topics().forEach(topic -> unchecked.add(topic.id()));
        }
        var request = AlterIsr.newBuilder().setBrokerId(self.id()).setBrokerEpoch(self.epoch());
        var asked = new ArrayList<UUID>();
        for (Iterator<UUID> ids = unchecked.iterator();
                ids.hasNext() && request.getChangesCount() < CHANGES_PER_REQUEST; ) {
            Topic topic = image.topic(ids.next());
            ids.remove();
            if (topic != null && addChanges(image, topic, request)) {
                asked.add(topic.id());
            }
        }
        if (asked.isEmpty()) {
            return;
        }
        inFlight = true;
        calls.submit(
                Request.newBuilder()
                        .setWrite(Write.newBuilder().setAlterIsr(request))
                        .build(),
                reply -> {
                    inFlight = false;
                    awaitedOffset = reply.getResult().getOffset();
                    unchecked.addAll(asked);
                });
    }

    private static boolean addChanges(MetadataImage image, Topic topic, AlterIsr.Builder request) {
        int before = request.getChangesCount();
        for (int index = 0;
                index < topic.partitionCount() && request.getChangesCount() < CHANGES_PER_REQUEST;
                index++) {
            Partition partition = topic.partition(index);
            if (partition.leader() != request.getBrokerId()
                    || partition.isr().length() == partition.replicas().length()) {
                continue;
            }
            if ((long) request.getChangesCount() * partition.replicas().length() > MEMBERS_PER_REQUEST) {
                break;
            }
            var change = IsrChange.newBuilder()
                    .setTopicId(Uuids.toProto(topic.id()))
                    .setPartition(index)
                    .setLeaderEpoch(partition.leaderEpoch())
                    .setPartitionEpoch(partition.partitionEpoch());
            partition.replicas().forEach(replica -> {
                Broker broker = image.broker(replica);
                if (broker != null && broker.active()) {
                    change.addIsr(replica).addBrokerEpochs(broker.epoch());
                }
            });
            if (!partition.isr().asList().containsAll(change.getIsrList())) {
                request.addChanges(change);
            }
        }
        return request.getChangesCount() > before;
    }
}
