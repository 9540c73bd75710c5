package io.quorate.controller;

import static io.quorate.controller.BrokerLists.NONE;
import static io.quorate.controller.BrokerLists.first;
import static io.quorate.controller.BrokerLists.isWithin;
import static io.quorate.controller.BrokerLists.keep;
import static io.quorate.controller.BrokerLists.minus;
import static io.quorate.controller.BrokerLists.sorted;
import static io.quorate.controller.BrokerLists.union;
import static io.quorate.metadata.Partition.NO_LEADER;

import com.google.common.collect.ImmutableList;
import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Partition;
import io.quorate.metadata.TopicRules;
import io.quorate.proto.log.Sweep;
import org.jspecify.annotations.Nullable;

/**
 * Works out a partition's next state. The caller says what it wants, if anything, and {@link #settle} applies every
 * rule to the present state of all the partition's brokers. So it never matters which write or sweep gets to a
 * partition first, and sweeps that overlap cannot disagree.
 */
final class PartitionEdit {
    private final MetadataImage tip;
    private final TopicRules rules;
    private final Partition old;

    private ImmutableIntArray replicas;
    private ImmutableIntArray isr;
    private ImmutableIntArray eligible;
    private ImmutableIntArray adding;
    private ImmutableIntArray removing;
    private int leader;
    private int lastLeader;
    private boolean recovering;
    private boolean prefersFirst;
    private boolean mayLoseData;
    private int emptied = NO_LEADER;

    PartitionEdit(MetadataImage tip, TopicRules rules, Partition old) {
        this.tip = tip;
        this.rules = rules;
        this.old = old;
        replicas = old.replicas();
        isr = old.isr();
        // The list is stale if min.insync.replicas has been lowered, and its sweep has not come by yet.
        eligible = keep(rules.acceptsWrites(isr, replicas) ? isr : union(old.eligible(), isr), this::stillHasItsData);
        adding = old.adding();
        removing = old.removing();
        leader = old.leader();
        lastLeader = leader == NO_LEADER ? old.lastLeader() : leader;
        recovering = old.recovering();
        mayLoseData = rules.uncleanElection();
    }

    // What a caller may want.

    PartitionEdit withIsr(ImmutableIntArray newIsr, boolean stillRecovering) {
        isr = newIsr;
        recovering = stillRecovering;
        return this;
    }

    PartitionEdit preferringFirstReplica() {
        prefersFirst = true;
        return this;
    }

    PartitionEdit allowingDataLoss() {
        mayLoseData = true;
        return this;
    }

    /** Of the replicas that an earlier move was adding and this one is not, only those with the data stay for now. */
    PartitionEdit movingTo(ImmutableIntArray target) {
        ImmutableIntArray abandoned = minus(minus(adding, target), bestCopies());
        adding = sorted(minus(target, minus(replicas, adding)));
        removing = sorted(minus(minus(replicas, abandoned), target));
        replicas = union(target, removing);
        return this;
    }

    /** That broker's replica is no copy of the partition, whatever it was before. */
    PartitionEdit withoutDataOn(int brokerId) {
        emptied = brokerId;
        eligible = keep(eligible, id -> id != brokerId);
        lastLeader = lastLeader == brokerId ? NO_LEADER : lastLeader;
        return this;
    }

    PartitionEdit cancellingMove() {
        endMoveWithout(adding);
        return this;
    }

    /** Whether cancelling would leave no best copy, and no config allows that. */
    boolean cancelWouldLoseData() {
        return !mayLoseData && !bestCopies().isEmpty() && isWithin(bestCopies(), adding);
    }

    /** The replicas that hold all that was acknowledged or, failing those, the last leader. */
    private ImmutableIntArray bestCopies() {
        return eligible.isEmpty() && lastLeader != NO_LEADER ? ImmutableIntArray.of(lastLeader) : eligible;
    }

    // The rules. Until they have run, `eligible` holds the old ISR too.

    /** The next state, without the epochs and directories that follow from logging it. */
    Partition settle() {
        isr = keep(isr, this::canServe);

        completeMoveIfDue();
        elect();
        // A leader from outside the ISR may be the very replica that the move was waiting for.
        completeMoveIfDue();
        eligible = rules.acceptsWrites(isr, replicas) ? NONE : minus(eligible, isr);
        if (leader != NO_LEADER || !replicas.contains(lastLeader)) {
            lastLeader = NO_LEADER;
        }
        Partition.Unsettled unsettled = new Partition.Unsettled(eligible, adding, removing, lastLeader, recovering);
        return new Partition(replicas, isr, ImmutableList.of(), leader, 0, 0, unsettled);
    }

    /** A move that lowers the replication factor waits for its whole target, so as not to thin the ISR further. */
    private void completeMoveIfDue() {
        if (adding.isEmpty() && removing.isEmpty()) {
            return;
        }
        ImmutableIntArray staying = minus(isr, removing);
        ImmutableIntArray needed = removing.length() > adding.length() ? minus(replicas, removing) : adding;
        if (!staying.isEmpty() && isWithin(needed, staying)) {
            endMoveWithout(removing);
        }
    }

    private void endMoveWithout(ImmutableIntArray dropped) {
        replicas = minus(replicas, dropped);
        isr = minus(isr, dropped);
        eligible = minus(eligible, dropped);
        adding = NONE;
        removing = NONE;
    }

    private void elect() {
        if (!isr.isEmpty()) {
            boolean stays = isr.contains(leader) && !(prefersFirst && isr.contains(replicas.get(0)));
            leader = stays ? leader : first(replicas, isr::contains);
            return;
        }
        leader = first(replicas, id -> eligible.contains(id) && canServe(id));
        if (leader == NO_LEADER) {
            electUncleanly();
        }
        isr = leader == NO_LEADER ? NONE : ImmutableIntArray.of(leader);
    }

    /** The last leader's is the best incomplete copy, and needs no consent once no complete one is left to wait for. */
    private void electUncleanly() {
        if ((eligible.isEmpty() || mayLoseData) && replicas.contains(lastLeader) && canServe(lastLeader)) {
            leader = lastLeader;
        } else if (mayLoseData) {
            leader = first(replicas, this::canServe);
        }
        if (leader != NO_LEADER) {
            eligible = NONE;
            recovering = true;
        }
    }

    private boolean canServe(int brokerId) {
        return brokerId != emptied && canServe(tip.broker(brokerId), old);
    }

    /** Whether the broker may lead the partition, or be in its ISR. */
    static boolean canServe(@Nullable Broker broker, Partition partition) {
        return broker != null && broker.active() && Directories.isOnline(partition, broker);
    }

    /** An id that was unregistered can only return as another broker, so there is no point in waiting for it. */
    private boolean stillHasItsData(int brokerId) {
        Broker broker = tip.broker(brokerId);
        return broker != null
                && broker.sweep() != Sweep.UNCLEAN_RESTART
                && broker.sweep() != Sweep.UNREGISTRATION
                && Directories.isOnline(old, broker);
    }
}
