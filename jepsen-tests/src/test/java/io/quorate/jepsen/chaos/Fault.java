package io.quorate.jepsen.chaos;

import java.io.IOException;

/** The kinds of fault. Each strikes, lasts a while, and heals. */
enum Fault {
    KILL(Family.PROCESS, blow -> ProcessFaults.kill(blow, blow.claimMinority())),
    KILL_MAJORITY(Family.PROCESS, blow -> ProcessFaults.kill(blow, blow.claimMajority())),
    STOP(Family.PROCESS, blow -> ProcessFaults.stop(blow, blow.claimMinority())),
    PAUSE(Family.PROCESS, blow -> ProcessFaults.pause(blow, blow.claimMinority())),
    KILL_BROKER(Family.BROKER, blow -> ProcessFaults.kill(blow, blow.claimBrokers())),
    STOP_BROKER(Family.BROKER, blow -> ProcessFaults.stop(blow, blow.claimBrokers())),
    PAUSE_BROKER(Family.BROKER, blow -> ProcessFaults.pause(blow, blow.claimBrokers())),
    SPLIT(Family.NETWORK, NetworkFaults::split),
    ONE_WAY(Family.NETWORK, NetworkFaults::oneWay),
    PARTIAL(Family.NETWORK, NetworkFaults::partial),
    SHATTER(Family.NETWORK, NetworkFaults::shatter),
    CUT_CALLERS(Family.NETWORK, NetworkFaults::cutCallers),
    RESET(Family.NETWORK, NetworkFaults::reset),
    DAMAGE(Family.DISK, DiskFaults::damage),
    WIPE(Family.DISK, DiskFaults::wipe),
    REPLACE(Family.MEMBERSHIP, OperatorFaults::replace),
    RESIZE(Family.MEMBERSHIP, OperatorFaults::resize),
    TRANSFER(Family.OPERATOR, OperatorFaults::transfer),
    FLOOD(Family.OPERATOR, OperatorFaults::flood);

    enum Family {
        PROCESS,
        BROKER,
        NETWORK,
        DISK,
        MEMBERSHIP,
        OPERATOR
    }

    interface Action {
        void strike(Blow blow) throws IOException, InterruptedException;
    }

    final Family family;

    @SuppressWarnings("ImmutableEnumChecker") // None has state.
    final Action action;

    Fault(Family family, Action action) {
        this.family = family;
        this.action = action;
    }

    /** Two of these at once, or one before the last is made good, could lose a majority for ever. */
    boolean takesVotes() {
        return family == Family.DISK || family == Family.MEMBERSHIP;
    }
}
