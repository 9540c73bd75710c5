package io.quorate.controller.plan;

import com.google.common.collect.ObjectArrays;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Partition;
import io.quorate.metadata.Topic;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A partition, with the replicas that the plan so far gives it. Each change keeps its brokers' counts right. */
final class Draft {
    final Topic topic;
    final int index;
    /** Shared between drafts, so never changed in place. */
    private Host[] replicas;

    Draft(Topic topic, int index, Host[] replicas) {
        this.topic = topic;
        this.index = index;
        this.replicas = replicas;
    }

    Partition partition() {
        return topic.partition(index);
    }

    /** Whether it could move at once. Others move only if the goal leaves no choice. */
    boolean isFree() {
        return !partition().moving() && partition().leader() != Partition.NO_LEADER;
    }

    int size() {
        return replicas.length;
    }

    Host get(int position) {
        return replicas[position];
    }

    List<Host> hosts() {
        return Arrays.asList(replicas);
    }

    boolean isOn(Host host) {
        for (Host replica : replicas) {
            if (replica.id == host.id) {
                return true;
            }
        }
        return false;
    }

    int countIn(int rack) {
        int count = 0;
        for (Host replica : replicas) {
            count += replica.rack == rack ? 1 : 0;
        }
        return count;
    }

    /** Whether the one's replica could go to the other, and leave the racks no less evenly used. */
    boolean mayMove(Host from, Host to) {
        return (from.rack == to.rack || countIn(to.rack) < countIn(from.rack)) && isOn(from) && !isOn(to);
    }

    void replace(Host from, Host to) {
        Host[] next = replicas.clone();
        next[hosts().indexOf(from)] = to;
        set(next);
    }

    void add(Host host) {
        set(ObjectArrays.concat(replicas, host));
    }

    void remove(Host host) {
        set(hosts().stream().filter(replica -> replica.id != host.id).toArray(Host[]::new));
    }

    void prefer(Host leader) {
        Host[] next = replicas.clone();
        Collections.swap(Arrays.asList(next), 0, hosts().indexOf(leader));
        set(next);
    }

    private void set(Host[] next) {
        count(replicas, -1);
        replicas = next;
        count(replicas, 1);
    }

    static void count(Host[] replicas, int step) {
        replicas[0].leaders += step;
        for (Host replica : replicas) {
            replica.replicas += step;
        }
    }

    ImmutableIntArray ids() {
        var ids = ImmutableIntArray.builder(replicas.length);
        for (Host replica : replicas) {
            ids.add(replica.id);
        }
        return ids.build();
    }
}
