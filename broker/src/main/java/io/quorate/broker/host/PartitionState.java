package io.quorate.broker.host;

import java.util.List;
import java.util.Optional;

/**
 * A partition as the quorum has committed it, seen from one of its replicas.
 *
 * @param self this broker
 * @param leader empty if there is none, or if it is another process that has taken this broker's id
 * @param leaderEpoch rises with each election, and whenever a replica is taken away
 * @param partitionEpoch rises with each change of any kind
 * @param replicas all of them, with those that a reassignment is adding or removing
 * @param isr the ids of the replicas that are in sync
 * @param minIsr with fewer in sync than this, nothing may be acknowledged
 * @param recovering the leader was elected although it may lack acknowledged data, and has not yet reported recovery
 */
public record PartitionState(
        PartitionId id,
        String topic,
        Replica self,
        Optional<Replica> leader,
        int leaderEpoch,
        int partitionEpoch,
        List<Replica> replicas,
        List<Integer> isr,
        int minIsr,
        boolean recovering) {
    /** The replicas other than this broker. */
    public List<Replica> others() {
        return replicas.stream().filter(replica -> replica.id() != self.id()).toList();
    }
}
