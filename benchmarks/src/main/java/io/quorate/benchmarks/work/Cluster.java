package io.quorate.benchmarks.work;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.transport.Address;
import java.io.IOException;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** The servers of one system, and clients for them. Nodes are counted from 0. */
public abstract class Cluster implements AutoCloseable {
    /** The one setting that every system is given, over and over. */
    public static final String KEY = "log.retention.ms";

    protected final Workspace workspace;
    protected final List<Address> addresses;

    private final Child[] servers;
    private final AtomicLong lastValue = new AtomicLong(1_000_000_000);
    private final Deque<AutoCloseable> clients = new ConcurrentLinkedDeque<>();

    protected Cluster(Workspace workspace, int size) {
        this.workspace = workspace;
        this.addresses = Workspace.freeAddresses(size);
        this.servers = new Child[size];
    }

    protected abstract ProcessBuilder command(int node);

    /** Tries to have a write acknowledged under a leader other than that node, and says whether it was. */
    protected abstract boolean tryWriteWithout(int node) throws Exception;

    /** Waits until every node is up and follows one leader, and names it. */
    @CanIgnoreReturnValue
    public abstract int awaitLeader() throws Exception;

    /** A new client of the leader, which changes {@link #KEY} with up to that many calls at once. */
    public abstract Operation writer(int inFlight) throws Exception;

    /** A new client of a follower, which reads {@link #KEY} linearizably. */
    public Operation reader() throws Exception {
        throw new UnsupportedOperationException();
    }

    /** The same with one gRPC call for each read. */
    public Operation unaryReader() throws Exception {
        throw new UnsupportedOperationException();
    }

    /** Starts a cache in this process that follows {@link #KEY} on a follower, and tells of each value that it holds. */
    public void follow(Consumer<String> onValue) throws Exception {
        throw new UnsupportedOperationException();
    }

    /** Opens the connections that a client would have before that leader fails. */
    public void prepareToLose(int leader) throws Exception {}

    public final void start(int node) throws Exception {
        servers[node] = workspace.start("node-" + node, command(node));
    }

    /** Starts every node, and returns once a write is acknowledged. */
    public final void start() throws Exception {
        for (int node = 0; node < servers.length; node++) {
            start(node);
        }
        writeWithout(-1);
    }

    public final void writeWithout(int node) throws Exception {
        Time.until("a write is acknowledged", () -> tryWriteWithout(node));
    }

    public final Child server(int node) {
        return servers[node];
    }

    public final void killAll() {
        closeClients();
        workspace.killAll();
    }

    protected final int awaitFollower() throws Exception {
        return (awaitLeader() + 1) % servers.length;
    }

    /** Never the same twice, as a system need not log a write that changes nothing. */
    protected final String nextValue() {
        return Long.toString(lastValue.incrementAndGet());
    }

    final String lastValue() {
        return Long.toString(lastValue.get());
    }

    /** Has it closed by the next {@link #closeClients}. */
    @CanIgnoreReturnValue
    public final <T extends AutoCloseable> T own(T client) {
        clients.push(client);
        return client;
    }

    public final void closeClients() {
        for (AutoCloseable client = clients.poll(); client != null; client = clients.poll()) {
            try {
                client.close();
            } catch (Exception e) {
                throw new IllegalStateException(e);
            }
        }
    }

    /** Frees what lasts as long as the cluster. */
    protected void release() {}

    @Override
    public final void close() throws IOException {
        try (workspace) {
            closeClients();
            release();
        }
    }
}
