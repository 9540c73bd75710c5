package io.quorate.jepsen.sim;

import io.quorate.proto.raft.Entry;
import io.quorate.proto.raft.PeerMessage;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Faults that lie in wait for a message, and strike in the few milliseconds in which they can do most harm. */
final class Traps {
    enum Moment {
        VOTE(message ->
                message.getVoteReply().getGranted() && message.getVoteReply().getPreVoteAttempt() == 0),
        NEW_TERM(message -> carries(
                message,
                entry -> entry.getPayloadCase() == Entry.PayloadCase.PAYLOAD_NOT_SET
                        && entry.getTerm() == message.getTerm())),
        ACKNOWLEDGEMENT(message -> message.getAppendAccepted().getDurableIndex() > 0),
        CHANGE(message -> carries(message, Entry::hasMembership)),
        SNAPSHOT(PeerMessage::hasSnapshotPart);

        @SuppressWarnings("ImmutableEnumChecker") // The lambdas hold no state.
        private final Predicate<PeerMessage> shows;

        Moment(Predicate<PeerMessage> shows) {
            this.shows = shows;
        }

        private static boolean carries(PeerMessage message, Predicate<Entry> wanted) {
            return message.getAppend().getEntriesList().stream().anyMatch(wanted);
        }
    }

    private final SimCluster cluster;
    private final List<Moment> armed = new ArrayList<>();
    private int duelsLeft;
    private long duelTerm;

    Traps(SimCluster cluster) {
        this.cluster = cluster;
    }

    void arm(Moment moment) {
        armed.addAll(Collections.nCopies(1 + cluster.world.random().nextInt(3), moment));
    }

    /** Leaves each of the next few leaders alone with its first entry, and frees the one before (thesis, figure 3.7). */
    void startDuel() {
        duelsLeft = 2 + cluster.world.random().nextInt(2);
        duelTerm = cluster.leader().map(leader -> leader.node.raft().term()).orElse(duelTerm);
        bounceLeader();
    }

    /** Slow disks hold a candidate's requests back until a rival stands in the same term, and a voter restarts between. */
    void splitVote() {
        bounceLeader();
        for (SimController controller : cluster.liveControllers()) {
            if (controller.isUp()) {
                controller.logWriter.slowdown = cluster.world.pick(List.of(1, 20, 50));
            }
        }
        arm(Moment.VOTE);
    }

    private void bounceLeader() {
        cluster.leader().ifPresent(leader -> {
            leader.crash(false);
            leader.start();
        });
    }

    private void duel(PeerMessage opening) {
        duelsLeft--;
        duelTerm = opening.getTerm();
        cluster.network.heal();
        cluster.liveControllers().stream()
                .filter(leader -> leader.address().equals(opening.getFromAddress()))
                .forEach(leader -> Fault.split(cluster, Set.of(leader), true));
        cluster.world.reached.add("a leader alone with its first entry");
    }

    void sent(PeerMessage message) {
        if (duelsLeft > 0
                && cluster.underFaults
                && message.getTerm() > duelTerm
                && Moment.NEW_TERM.shows.test(message)) {
            duel(message);
        }
        for (int i = 0; i < armed.size() && cluster.underFaults; i++) {
            if (armed.get(i).shows.test(message)) {
                Moment moment = armed.remove(i);
                String address = cluster.world.chance(0.75) ? message.getFromAddress() : message.getToAddress();
                cluster.world.after(
                        cluster.world.random().nextInt(cluster.world.pick(List.of(1, 5, 25))),
                        () -> spring(moment, address));
                return;
            }
        }
    }

    private void spring(Moment moment, String address) {
        World world = cluster.world;
        for (SimController victim : cluster.liveControllers()) {
            if (victim.address().equals(address) && cluster.underFaults) {
                if (victim.isUp()) {
                    world.reached.add("a fault at a " + moment);
                }
                if (world.chance(0.4)) {
                    Fault.split(cluster, Set.of(victim), true);
                } else if (world.chance(0.3)) {
                    // What it has sent is lost, and what it is writing is kept.
                    cluster.network.blackhole(victim.name);
                    world.after(40, () -> {
                        victim.crash(false);
                        restart(victim);
                    });
                } else {
                    victim.crash(world.chance(0.5));
                    world.after(world.pick(List.of(0, 0, 700)), () -> restart(victim));
                }
            }
        }
    }

    private static void restart(SimController controller) {
        if (!controller.retired) {
            controller.start();
        }
    }
}
