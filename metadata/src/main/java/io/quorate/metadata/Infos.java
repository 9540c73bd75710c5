package io.quorate.metadata;

import io.quorate.metadata.keys.Secrets;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.ConfigValue;
import io.quorate.proto.api.PartitionInfo;
import io.quorate.proto.api.TopicInfo;
import org.jspecify.annotations.Nullable;

/** An image's things in the API's terms, for answers and changes alike. */
public final class Infos {
    private Infos() {}

    public static BrokerInfo of(Broker broker) {
        return BrokerInfo.newBuilder()
                .setId(broker.id())
                .setAddress(broker.address())
                .setRack(broker.rack())
                .setState(stateOf(broker))
                .setEpoch(broker.epoch())
                .setCordoned(broker.cordoned())
                .build();
    }

    private static BrokerInfo.State stateOf(Broker broker) {
        if (broker.fenced()) {
            return BrokerInfo.State.FENCED;
        }
        return broker.shuttingDown() ? BrokerInfo.State.SHUTTING_DOWN : BrokerInfo.State.ACTIVE;
    }

    /** With no configs or partitions yet. */
    static TopicInfo.Builder headingOf(Topic topic) {
        return TopicInfo.newBuilder()
                .setName(topic.name())
                .setId(Uuids.toText(topic.id()))
                .setProtected(topic.isProtected())
                .setChangedAt(topic.changedAt());
    }

    static PartitionInfo of(int index, Partition partition) {
        PartitionInfo.Builder info = PartitionInfo.newBuilder()
                .setIndex(index)
                .setLeader(partition.leader())
                .setLeaderEpoch(partition.leaderEpoch())
                .setRecovering(partition.recovering());
        info.addAllReplicas(partition.replicas().asList());
        info.addAllIsr(partition.isr().asList());
        info.addAllEligible(partition.eligible().asList());
        info.addAllAdding(partition.adding().asList());
        info.addAllRemoving(partition.removing().asList());
        return info.build();
    }

    /** A change of a config: to this value or, given null, to none. */
    static Change.Builder configChange(ConfigResource resource, String key, @Nullable String value) {
        ConfigValue.Builder config =
                ConfigValue.newBuilder().setResource(resource).setKey(key);
        if (value != null) {
            config.setValue(Secrets.shown(key, value));
        }
        Change.Builder change =
                Change.newBuilder().setType(Change.Type.CONFIG_CHANGED).setConfig(config);
        return resource.getType() == ConfigResource.Type.TOPIC ? change.setTopic(resource.getName()) : change;
    }
}
