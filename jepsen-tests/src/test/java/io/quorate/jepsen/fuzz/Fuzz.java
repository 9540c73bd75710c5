package io.quorate.jepsen.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Seeded tries at reading a damaged file. {@code -Dfuzz.seed} picks other ones, and {@code -Dfuzz.times} multiplies them. */
public final class Fuzz {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 0);
    private static final int TIMES = Integer.getInteger("fuzz.times", 1);

    private static final long MAX_ALLOCATED_BYTES = 256 << 20;

    /** Of the processor, so that a busy machine fails nothing. */
    private static final Duration MAX_WORK = Duration.ofSeconds(5);

    private static final Duration HUNG_AFTER = Duration.ofMinutes(1);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private Fuzz() {}

    public static void run(int tries, ThrowingConsumer<SplittableRandom> attempt) {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + (long) tries * TIMES; seed++) {
            var random = new SplittableRandom(seed);
            try {
                assertTimeoutPreemptively(HUNG_AFTER, () -> attempt.accept(random));
            } catch (Exception | AssertionError e) {
                throw new AssertionError("With -Dfuzz.seed=" + seed + ": " + e, e);
            }
        }
    }

    /** What was read, or nothing after a refusal of that type which names the file in one line. All else fails the test. */
    public static <T> Optional<T> readOrRefuse(
            Path file, Class<? extends RuntimeException> refusal, Supplier<T> reader) {
        long allocatedBefore = THREADS.getCurrentThreadAllocatedBytes();
        long workBefore = THREADS.getCurrentThreadCpuTime();
        Optional<T> value = Optional.empty();
        try {
            value = Optional.of(reader.get());
        } catch (OutOfMemoryError e) {
            throw new AssertionError("Reading " + file + " ran out of memory", e);
        } catch (RuntimeException e) {
            assertThat(e)
                    .isInstanceOf(refusal)
                    .hasMessageContainingAll(
                            file.getParent().toString(), file.getFileName().toString())
                    .hasMessageNotContainingAny("\n", "Exception");
            assertThat(e.getMessage().length()).as("the refusal's length").isLessThan(1000);
        }
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - allocatedBefore)
                .as("bytes allocated")
                .isLessThan(MAX_ALLOCATED_BYTES);
        assertThat(Duration.ofNanos(THREADS.getCurrentThreadCpuTime() - workBefore))
                .isLessThan(MAX_WORK);
        return value;
    }

    static <T> T pick(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
