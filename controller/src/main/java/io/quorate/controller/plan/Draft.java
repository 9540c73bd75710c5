package io.quorate.controller.plan;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import java.util.List;
import java.util.stream.IntStream;

/** A view of one partition, with the replicas that the plan so far gives it. Each change keeps its brokers' counts right. */
record Draft(Drafts all, int number) {
    Topic topic() {
        return all.topics.get(all.topicOf[number]);
    }

    int index() {
        return all.indexOf[number];
    }

    Partition partition() {
        return topic().partition(index());
    }

    /** Whether it could move at once. Others move only if the goal leaves no choice. */
    boolean isFree() {
        Partition partition = partition();
        return !partition.moving() && partition.leader() != Partition.NO_LEADER;
    }

    int size() {
        return all.sizeOf[number];
    }

    Host get(int position) {
        return all.hosts.get(all.cells[all.startOf[number] + position]);
    }

    List<Host> hosts() {
        return IntStream.range(0, size()).mapToObj(this::get).toList();
    }

    boolean isOn(Host host) {
        return positionOf(host) >= 0;
    }

    private int positionOf(Host host) {
        for (int i = 0; i < size(); i++) {
            if (get(i).id == host.id) {
                return i;
            }
        }
        return -1;
    }

    int countIn(int rack) {
        int count = 0;
        for (int i = 0; i < size(); i++) {
            count += get(i).rack == rack ? 1 : 0;
        }
        return count;
    }

    /** Whether the one's replica could go to the other, and leave the racks no less evenly used. */
    boolean mayMove(Host from, Host to) {
        return (from.rack == to.rack || countIn(to.rack) < countIn(from.rack)) && isOn(from) && !isOn(to);
    }

    void replace(Host from, Host to) {
        set(positionOf(from), to);
    }

    void add(Host host) {
        all.cells[all.startOf[number] + all.sizeOf[number]++] = host.number;
        host.replicas++;
    }

    void remove(Host host) {
        for (int i = positionOf(host); i < size() - 1; i++) {
            set(i, get(i + 1));
        }
        get(--all.sizeOf[number]).replicas--;
    }

    void prefer(Host leader) {
        set(positionOf(leader), get(0));
        set(0, leader);
    }

    private void set(int position, Host host) {
        get(position).count(position, -1);
        all.cells[all.startOf[number] + position] = host.number;
        host.count(position, 1);
    }

    ImmutableIntArray ids() {
        var ids = ImmutableIntArray.builder(size());
        for (int i = 0; i < size(); i++) {
            ids.add(get(i).id);
        }
        return ids.build();
    }
}
