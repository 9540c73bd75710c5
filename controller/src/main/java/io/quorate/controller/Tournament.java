package io.quorate.controller;

import java.util.Comparator;
import java.util.List;

/** Knows the first of some entrants in an order that keeps changing, at logarithmic cost for each change. */
final class Tournament<T> {
    private final Comparator<T> order;

    /** Node n holds the winner of nodes 2n and 2n + 1. The entrants are the second half, and node 0 is not used. */
    private final T[] nodes;

    @SuppressWarnings("unchecked") // The array never leaves this class.
    Tournament(List<T> entrants, Comparator<T> order) {
        this.order = order;
        nodes = (T[]) new Object[2 * entrants.size()];
        for (int position = 0; position < entrants.size(); position++) {
            nodes[entrants.size() + position] = entrants.get(position);
        }
        for (int node = entrants.size() - 1; node > 0; node--) {
            play(node);
        }
    }

    T winner() {
        return nodes[1];
    }

    /** Puts this entrant at the position, or takes note that the one there has changed. */
    void set(int position, T entrant) {
        int leaf = nodes.length / 2 + position;
        nodes[leaf] = entrant;
        for (int node = leaf / 2; node > 0; node /= 2) {
            play(node);
        }
    }

    private void play(int node) {
        T left = nodes[2 * node];
        T right = nodes[2 * node + 1];
        nodes[node] = order.compare(left, right) <= 0 ? left : right;
    }
}
