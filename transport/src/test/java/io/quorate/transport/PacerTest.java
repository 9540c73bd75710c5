package io.quorate.transport;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class PacerTest {
    private final Queue<Runnable> beforeInput = new ArrayDeque<>();
    private final Queue<Runnable> afterInput = new ArrayDeque<>();
    private long nowMs;

    private final Pacer pacer = new Pacer(new Scheduler() {
        @Override
        public void execute(Runnable task) {
            beforeInput.add(task);
        }

        @Override
        public void schedule(long delayMs, Runnable task) {
            afterInput.add(task);
        }

        @Override
        public long monotonicMs() {
            return nowMs;
        }

        @Override
        public long wallClockMs() {
            return nowMs;
        }
    });

    @Test
    void aSenderThatKeepsWakingItselfLetsInputBeRead() {
        pacer.wake(new Pacer.Sender() {
            @Override
            public boolean sendOne() {
                nowMs += Turn.BUDGET_MS;
                pacer.wake(this);
                return false;
            }
        });
        beforeInput.remove().run();
        assertThat(beforeInput).isEmpty();
        assertThat(afterInput).hasSize(1);
    }
}
