package io.quorate.jepsen.chaos;

/** What faults act on. */
record Stage(Fleet fleet, Network network, Operator operator, Witnesses witnesses, History history) {}
