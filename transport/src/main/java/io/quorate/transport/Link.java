package io.quorate.transport;

import io.grpc.Status;

/** One end of a two-way stream. Messages arrive once and in order until it breaks; the last ones may then be lost. */
public interface Link<T> {
    /** Queues the message, without limit: a sender of unbounded data checks {@link #writable} first. */
    void send(T message);

    /** Whether the link is open and the other end keeps up. */
    boolean writable();

    /** Holds back incoming messages, or lets them come again. One that is already on its way up may still arrive. */
    void pauseReading(boolean paused);

    /** Ends the link. This end's listener hears nothing more; a dialler at the other end learns the reason. */
    void close(Status reason);

    /** Called on the scheduler's thread, and never from within a call on the link. */
    interface Listener<T> {
        void onMessage(T message);

        default void onWritable() {}

        /** The dialler will send no more, and still listens. */
        default void onLastMessage() {}

        /** The other end closed the link, or it broke, or it never opened. */
        void onClosed(Status reason);
    }
}
