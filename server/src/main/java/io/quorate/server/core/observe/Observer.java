package io.quorate.server.core.observe;

import io.quorate.proto.api.Reason;

/** Hears of a node's work as it happens. It is called on the node's thread, so it must be quick and must not throw. */
public interface Observer {
    Observer NONE = new Observer() {};

    /** One write to the log was synced. */
    default void synced(long nanos) {}

    /** This node, as leader, proposed a batch that has now committed. Under load, a sample of the batches is timed. */
    default void committed(long nanos) {}

    /** A call that this node took from a client has failed. */
    default void refused(Reason reason) {}
}
