package io.quorate.raft;

import io.quorate.proto.raft.PeerMessage;
import io.quorate.raft.reads.ReadGrant;
import io.quorate.raft.store.StoreChange;
import java.util.List;

/**
 * Work for the driver.
 *
 * @param messages to send, each to its {@code to}'s node; any may be lost, repeated or reordered
 * @param write if not empty, to pass to the store, and then to report with {@link Raft#written}
 * @param grants reads that now have their index, in order of ticket
 */
public record Effects(List<PeerMessage> messages, List<StoreChange> write, List<ReadGrant> grants) {}
