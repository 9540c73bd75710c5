package io.quorate.server.core;

import io.quorate.raft.store.RaftStore;
import java.util.concurrent.Executor;

/**
 * A node's store, and where its blocking calls run.
 *
 * @param logWriter syncs the log
 * @param snapshotWorker writes and loads snapshots, which must not hold up the log
 */
public record Disk(RaftStore store, Executor logWriter, Executor snapshotWorker) {}
