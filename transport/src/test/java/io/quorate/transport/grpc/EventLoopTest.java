package io.quorate.transport.grpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class EventLoopTest {
    @Test
    void whatIsToRunOnHaltStaysOnTheLoopWhileAnotherThreadHearsOfIt() {
        var loop = new EventLoop("halting");
        var stopped = new AtomicReference<CompletableFuture<Void>>();
        Queue<Boolean> onLoop = new ConcurrentLinkedQueue<>();
        for (int action = 0; action < 2; action++) {
            loop.onHalt(() -> {
                onLoop.add(loop.isCurrentThread());
                stopped.get().join();
            });
        }
        stopped.set(loop.haltedElsewhere());

        loop.close();

        assertThat(onLoop).containsExactly(true, true);
    }
}
