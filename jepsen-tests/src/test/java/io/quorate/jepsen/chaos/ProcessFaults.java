package io.quorate.jepsen.chaos;

import java.util.List;

/** Kills, stops and freezes processes. */
final class ProcessFaults {
    private static final int START_MS = 2500;

    private ProcessFaults() {}

    static void kill(Blow blow, List<Node> victims) throws InterruptedException {
        victims.forEach(Node::kill);
        blow.struck(victims.toString());
        blow.hold();
        restart(blow, victims);
    }

    static void stop(Blow blow, List<Node> victims) throws InterruptedException {
        victims.forEach(Node::terminate);
        blow.struck(victims.toString());
        blow.hold();
        restart(blow, victims);
    }

    static void pause(Blow blow, List<Node> victims) throws InterruptedException {
        victims.forEach(victim -> victim.signal("STOP"));
        blow.struck(victims.toString());
        blow.hold();
        victims.forEach(victim -> victim.signal("CONT"));
    }

    /** Now and then it kills them once more, as they open, repair or catch up. */
    static void restart(Blow blow, List<Node> victims) throws InterruptedException {
        Fleet fleet = blow.stage.fleet();
        if (blow.random.nextInt(6) == 0) {
            victims.forEach(fleet::launch);
            Thread.sleep(blow.random.nextInt(START_MS));
            victims.forEach(Node::kill);
        }
        fleet.start(victims);
    }
}
