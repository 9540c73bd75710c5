package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.quorate.broker.host.Host;
import io.quorate.broker.host.Leadership;
import io.quorate.broker.host.PartitionId;
import io.quorate.broker.host.PartitionState;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Checks the library's promises to a host against the one true log, and passes each call on. */
final class CheckedHost implements Host {
    private final Host host;
    private final CommittedLog log;
    private final Map<PartitionId, PartitionState> held = new HashMap<>();
    private final Map<PartitionId, Leadership> led = new LinkedHashMap<>();
    private long checkedOffset;

    CheckedHost(Host host, CommittedLog log) {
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
            assertThat(leadership.required())
                    .as("required by %s", state)
                    .containsAll(truth.isr().asList());
        }
    }

    private void hold(PartitionState state) {
        PartitionState before = held.put(state.id(), state);
        assertThat(state.partitionEpoch())
                .as("%s after %s", state, before)
                .isGreaterThanOrEqualTo(before == null ? 0 : before.partitionEpoch());
    }

    @Override
    public void lead(Leadership leadership) throws IOException {
        hold(leadership.partition());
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
        assertThat(former != null && former.mayAcknowledge(former.required()))
                .as("a former leader acknowledges")
                .isFalse();
    }

    @Override
    public void configureTopic(UUID topicId, String name, Map<String, String> configs) throws IOException {
        assertThat(held.values())
                .as("C5: an older topic of the name has been dropped")
                .noneMatch(state ->
                        state.topic().equals(name) && !state.id().topicId().equals(topicId));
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
