package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;

import io.quorate.broker.host.Host;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Checks the library's promises to a host against the one true log, and passes each call on. */
final class CheckedHost implements Host {
    private final int brokerId;
    private final Host host;
    private final CommittedLog log;
    private final Map<PartitionId, PartitionState> held = new HashMap<>();
    private final Map<PartitionId, Leadership> led = new LinkedHashMap<>();
    private long checkedOffset;

    CheckedHost(int brokerId, Host host, CommittedLog log) {
        this.brokerId = brokerId;
        this.host = host;
        this.log = log;
    }

    /** To run after each step: a leader waits for every replica that could succeed it, however little it has heard. */
    void check() {
        if (checkedOffset != log.lastOffset()) {
            checkedOffset = log.lastOffset();
            led.values().forEach(this::checkRequired);
        }
    }

    private void checkRequired(Leadership leadership) {
        PartitionState state = leadership.partition();
        Topic topic = log.imageAt(log.lastOffset()).topic(state.id().topicId());
        Partition truth = topic == null ? null : topic.partition(state.id().index());
        if (truth != null && truth.leaderEpoch() == state.leaderEpoch()) {
            verify(
                    leadership.required().containsAll(truth.isr().asList()),
                    "%s does not wait for all of %s",
                    state,
                    truth);
        }
    }

    private void hold(PartitionState state) {
        PartitionState before = held.put(state.id(), state);
        verify(before == null || state.partitionEpoch() >= before.partitionEpoch(), "%s after %s", state, before);
    }

    @Override
    public void lead(Leadership leadership) throws IOException {
        PartitionState state = leadership.partition();
        log.leaders.see(Uuids.toText(state.id().topicId()), state.id().index(), state.leaderEpoch(), brokerId);
        hold(state);
        led.put(leadership.partition().id(), leadership);
        checkRequired(leadership);
        host.lead(leadership);
    }

    @Override
    public void follow(PartitionState partition) throws IOException {
        hold(partition);
        checkResigned(partition.id());
        host.follow(partition);
    }

    @Override
    public void drop(PartitionId partition) throws IOException {
        held.remove(partition);
        checkResigned(partition);
        host.drop(partition);
    }

    private void checkResigned(PartitionId partition) {
        Leadership former = led.remove(partition);
        verify(
                former == null || !former.mayAcknowledge(former.required()),
                "A former leader of %s acknowledges",
                partition);
    }

    @Override
    public void configureTopic(UUID topicId, String name, Map<String, String> configs) throws IOException {
        verify(
                held.values().stream()
                        .noneMatch(state -> state.topic().equals(name)
                                && !state.id().topicId().equals(topicId)),
                "C5: an older topic called %s has not been dropped",
                name);
        host.configureTopic(topicId, name, configs);
    }

    @Override
    public void configureBroker(Map<String, String> configs) throws IOException {
        host.configureBroker(configs);
    }

    @Override
    public Set<PartitionId> open() throws IOException {
        return host.open();
    }

    @Override
    public boolean flush() throws IOException {
        return host.flush();
    }

    @Override
    public boolean isStateless() {
        return host.isStateless();
    }
}
