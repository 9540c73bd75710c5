package io.quorate.controller.plan;

/** A broker, with the load that the plan so far gives it. There is one for each id, so they compare by identity. */
final class Host {
    /** Among all hosts. */
    final int number;

    final int id;
    /** Equal for brokers of one rack. */
    final int rack;

    final boolean isTarget;
    final boolean isLeaving;

    int replicas;
    int leaders;
    /** Among the targets. */
    int position;

    Host(int number, int id, int rack, boolean isTarget, boolean isLeaving) {
        this.number = number;
        this.id = id;
        this.rack = rack;
        this.isTarget = isTarget;
        this.isLeaving = isLeaving;
    }

    /** Counts a replica in or out. A partition's first is its preferred leader. */
    void count(int positionInPartition, int step) {
        replicas += step;
        leaders += positionInPartition == 0 ? step : 0;
    }
}
