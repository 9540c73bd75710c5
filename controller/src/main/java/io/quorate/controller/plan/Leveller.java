package io.quorate.controller.plan;

import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Evens out one count among brokers. The poorest takes from the richest that can give, so that hardly any broker both gives and
 * takes. If none can give to it, it takes along a chain of brokers. If there is no chain, it is as even as it can get.
 */
final class Leveller {
    enum Count {
        REPLICAS,
        /** Replicas, by choosing anew which to keep of a partition that is to have fewer. */
        KEPT_REPLICAS,
        LEADERS;

        int of(Host host) {
            return this == LEADERS ? host.leaders : host.replicas;
        }

        boolean allows(Draft draft, Host from, Host to) {
            return switch (this) {
                case REPLICAS -> draft.mayMove(from, to);
                case KEPT_REPLICAS ->
                    draft.mayMove(from, to) && draft.partition().isr().contains(to.id);
                case LEADERS -> draft.get(0).id == from.id && draft.isOn(to);
            };
        }

        void pass(Draft draft, Host from, Host to) {
            if (this != LEADERS) {
                draft.replace(from, to);
            } else {
                draft.prefer(to);
            }
        }
    }

    private static final double GOLDEN_SECTION = 0.618;

    private final Count count;
    private final NavigableSet<Host> open;
    private final Drafts drafts;
    private final List<Offers> offers = new ArrayList<>();
    private final List<Offers> firstOffers = new ArrayList<>();

    /** For each giver and taker, how many of the giver's offers have been passed over. */
    private final int[][] cursors;

    private final int[] reachedIn;
    private final Host[] givesTo;
    private int search;

    /** The numbers of drafts that one broker may give up. */
    private static final class Offers {
        int[] numbers = new int[0];
        int size;

        void add(int number) {
            numbers = Drafts.appended(numbers, size++, number);
        }

        /** In an order whose every stretch draws evenly on all topics, so that a new broker gets a share of each and the whole of none. */
        void scatterOnto(Offers order) {
            int stride = (int) (size * GOLDEN_SECTION) + 1;
            while (size > 0 && IntMath.gcd(stride, size) != 1) {
                stride++;
            }
            for (long i = 0; i < size; i++) {
                order.add(numbers[(int) (i * stride % size)]);
            }
        }
    }

    Leveller(Count count, Drafts drafts, List<Host> targets) {
        this.drafts = drafts;
        this.count = count;
        open = new TreeSet<>((a, b) ->
                count.of(a) != count.of(b) ? Integer.compare(count.of(a), count.of(b)) : Integer.compare(a.id, b.id));
        open.addAll(targets);
        for (int i = 0; i < targets.size(); i++) {
            offers.add(new Offers());
            firstOffers.add(new Offers());
        }
        cursors = new int[targets.size()][targets.size()];
        reachedIn = new int[targets.size()];
        givesTo = targets.toArray(Host[]::new);
    }

    /** Lets the broker give this up. */
    void offer(Host holder, Draft draft) {
        if (holder.isTarget) {
            offers.get(holder.position).add(draft.number());
        }
    }

    void offerFirst(Host holder, Draft draft) {
        if (holder.isTarget) {
            firstOffers.get(holder.position).add(draft.number());
        }
    }

    void level() {
        for (int i = 0; i < offers.size(); i++) {
            var order = new Offers();
            firstOffers.get(i).scatterOnto(order);
            offers.get(i).scatterOnto(order);
            offers.set(i, order);
        }
        while (!open.isEmpty() && count.of(open.last()) - count.of(open.first()) > 1) {
            feed(open.first());
        }
    }

    private void feed(Host poorest) {
        List<Host> reached = new ArrayList<>();
        reached.add(poorest);
        reachedIn[poorest.position] = ++search;
        for (int i = 0; i < reached.size(); i++) {
            Host taker = reached.get(i);
            for (Host giver : open.descendingSet()) {
                if (reachedIn[giver.position] == search || find(giver, taker) == null) {
                    continue;
                }
                reachedIn[giver.position] = search;
                givesTo[giver.position] = taker;
                if (count.of(giver) - count.of(poorest) > 1) {
                    passAlong(giver, poorest);
                    return;
                }
                reached.add(giver);
            }
        }
        reached.forEach(open::remove);
    }

    private void passAlong(Host richest, Host poorest) {
        for (Host giver = richest; giver.id != poorest.id; giver = givesTo[giver.position]) {
            Host taker = givesTo[giver.position];
            Draft draft = find(giver, taker);
            if (draft == null) {
                // Two links rested on one partition. Giving up on the poorest is what ensures an end.
                open.remove(poorest);
                return;
            }
            open.remove(giver);
            open.remove(taker);
            count.pass(draft, giver, taker);
            open.add(giver);
            open.add(taker);
            offer(taker, draft);
        }
    }

    private @Nullable Draft find(Host giver, Host taker) {
        Offers offered = offers.get(giver.position);
        int[] passed = cursors[giver.position];
        for (; passed[taker.position] < offered.size; passed[taker.position]++) {
            Draft draft = new Draft(drafts, offered.numbers[passed[taker.position]]);
            if (count.allows(draft, giver, taker)) {
                return draft;
            }
        }
        return null;
    }
}
