package io.quorate.transport;

import java.util.random.RandomGenerator;

/** Everything through which a core meets the world, apart from its disk. */
public record Environment(Scheduler scheduler, Dialer dialer, RandomGenerator random) {}
