package io.quorate.broker.host;

import java.util.Set;

/** A host that keeps no data, so that a replica is in sync whenever its broker is active. */
public final class DatalessHost implements Host {
    @Override
    public Set<PartitionId> open() {
        return Set.of();
    }

    @Override
    public void lead(Leadership leadership) {
        leadership.reportRecovered();
        for (Replica replica : leadership.partition().replicas()) {
            leadership.reportInSync(replica.id(), replica.brokerEpoch());
        }
    }

    @Override
    public void follow(PartitionState partition) {}

    @Override
    public void drop(PartitionId partition) {}

    @Override
    public boolean flush() {
        return true;
    }

    @Override
    public boolean isStateless() {
        return true;
    }
}
