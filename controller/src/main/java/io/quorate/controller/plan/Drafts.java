package io.quorate.controller.plan;

import com.google.common.primitives.Ints;
import io.quorate.metadata.Topic;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** The partitions that a plan may change. They are kept in a few arrays, since a collector would pause to copy millions of objects. */
final class Drafts implements Iterable<Draft> {
    /** By their numbers, which is how {@link #cells} names them. */
    final List<Host> hosts = new ArrayList<>();

    final List<Topic> topics = new ArrayList<>();

    // For each draft: its topic's position, its partition, and where its replicas are among the cells.
    int[] topicOf = new int[0];
    int[] indexOf = new int[0];
    int[] startOf = new int[0];
    int[] sizeOf = new int[0];
    int[] cells = new int[0];

    private int count;
    private int cellCount;

    /** A topic's partitions come in a run. The draft can grow to that factor. */
    void add(Topic topic, int index, Host[] replicas, int factor) {
        if (topics.isEmpty() || !topics.getLast().id().equals(topic.id())) {
            topics.add(topic);
        }
        topicOf = appended(topicOf, count, topics.size() - 1);
        indexOf = appended(indexOf, count, index);
        startOf = appended(startOf, count, cellCount);
        sizeOf = appended(sizeOf, count, replicas.length);
        for (int i = 0; i < Math.max(factor, replicas.length); i++) {
            cells = appended(cells, cellCount++, i < replicas.length ? replicas[i].number : 0);
        }
        count++;
    }

    static int[] appended(int[] values, int size, int value) {
        int[] roomy = Ints.ensureCapacity(values, size + 1, size / 2);
        roomy[size] = value;
        return roomy;
    }

    @Override
    public Iterator<Draft> iterator() {
        return IntStream.range(0, count)
                .mapToObj(number -> new Draft(this, number))
                .iterator();
    }
}
