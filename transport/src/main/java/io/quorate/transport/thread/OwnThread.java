package io.quorate.transport.thread;

import java.util.concurrent.Executor;

/** Gives each task a new daemon thread. The JVM's common pool may have one thread, so one task that blocks stops all. */
public record OwnThread(String name) implements Executor {
    @Override
    public void execute(Runnable task) {
        var thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }
}
