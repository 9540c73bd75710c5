package io.quorate.jepsen.chaos;

import java.util.List;

/** An operator's work, at the worst of times. */
final class OperatorFaults {
    private OperatorFaults() {}

    static void replace(Blow blow) throws InterruptedException {
        List<Node> leavers = blow.claimMinority();
        blow.struck(leavers + " by " + blow.stage.operator().changeVoters(leavers.size(), leavers));
    }

    /** By two voters, and back to the same size. */
    static void resize(Blow blow) throws InterruptedException {
        int size = blow.stage.fleet().voters().size();
        boolean growFirst = size == 3 || (size == 5 && blow.random.nextBoolean());
        String first = growFirst ? grow(blow) : shrink(blow);
        blow.struck(first);
        blow.hold();
        blow.struck(first + ", then " + (growFirst ? shrink(blow) : grow(blow)));
    }

    private static String grow(Blow blow) {
        return "add " + blow.stage.operator().changeVoters(2, List.of());
    }

    private static String shrink(Blow blow) throws InterruptedException {
        List<Node> leavers = blow.claimVoters(2);
        blow.stage.operator().changeVoters(0, leavers);
        return "remove " + leavers;
    }

    static void transfer(Blow blow) {
        Node next = blow.stage
                .operator()
                .transfer(() -> blow.voters().stream()
                        .filter(voter -> voter.id != blow.stage.history().latestLeader())
                        .findFirst()
                        .orElseThrow());
        blow.struck("to " + next);
    }

    static void flood(Blow blow) {
        blow.stage.operator().flood();
        blow.struck("more large writes than the log retains");
    }
}
