package io.quorate.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.work.Cluster;
import io.quorate.benchmarks.work.Operation;
import io.quorate.transport.Address;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;

/** Three ZooKeeper servers with the timing of its sample configuration. The value lives in the root node. */
public final class ZooKeeperCluster extends Cluster {
    private static final String PATH = "/";

    public ZooKeeperCluster(Workspace workspace) throws IOException {
        super(workspace, 3);
        var shared = new ArrayList<>(List.of(
                "tickTime=2000", "initLimit=10", "syncLimit=5", "admin.enableServer=false", "maxClientCnxns=0"));
        for (int node = 0; node < 3; node++) {
            List<Address> ports = Workspace.freeAddresses(2);
            shared.add("server.%s=%s:%s;%s"
                    .formatted(node + 1, ports.get(0), ports.get(1).port(), addresses.get(node)));
        }
        for (int node = 0; node < 3; node++) {
            Path data = Files.createDirectory(workspace.data("node-" + node));
            Files.writeString(data.resolve("myid"), Integer.toString(node + 1));
            Files.write(config(node), Iterables.concat(shared, List.of("dataDir=" + data)));
        }
    }

    private Path config(int node) {
        return workspace.data(node + ".cfg");
    }

    @Override
    protected ProcessBuilder command(int node) {
        return workspace.java(
                Layout.library("zookeeper"),
                "org.apache.zookeeper.server.quorum.QuorumPeerMain",
                config(node).toString());
    }

    private boolean isInMode(int node, String mode) {
        try (var socket =
                new Socket(addresses.get(node).host(), addresses.get(node).port())) {
            socket.setSoTimeout(500);
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8).contains("Mode: " + mode);
        } catch (IOException down) {
            return false;
        }
    }

    private int leaderWithout(int avoided) {
        return IntStream.range(0, 3)
                .filter(node -> node != avoided && isInMode(node, "leader"))
                .findFirst()
                .orElse(-1);
    }

    /** A session that is already open would wait up to a second before it reconnects, so this opens a new one. */
    @Override
    protected boolean tryWriteWithout(int node) throws Exception {
        int leader = leaderWithout(node);
        if (leader >= 0) {
            Time.await(write(connect(leader)));
        }
        return leader >= 0;
    }

    @Override
    public int awaitLeader() throws Exception {
        Time.until(
                "every server is in a quorum",
                20,
                () -> IntStream.range(0, 3)
                                        .filter(node -> isInMode(node, "follower"))
                                        .count()
                                == 2
                        && leaderWithout(-1) >= 0);
        return leaderWithout(-1);
    }

    private ZooKeeper connect(int node) throws IOException {
        return own(new ZooKeeper(addresses.get(node).toString(), 30_000, event -> {}));
    }

    @Override
    public Operation writer(int inFlight) throws Exception {
        ZooKeeper session = connect(awaitLeader());
        return () -> write(session);
    }

    private CompletableFuture<Long> write(ZooKeeper session) {
        var outcome = new CompletableFuture<Long>();
        session.setData(
                PATH, nextValue().getBytes(UTF_8), -1, (code, path, context, stat) -> finish(outcome, code), null);
        return outcome;
    }

    /** A read that follows a sync is the closest that ZooKeeper has to a linearizable one. */
    @Override
    public Operation reader() throws Exception {
        ZooKeeper session = connect(awaitFollower());
        return () -> {
            var outcome = new CompletableFuture<Long>();
            session.sync(PATH, (code, path, context) -> {}, null);
            session.getData(PATH, false, (code, path, context, data, stat) -> finish(outcome, code), null);
            return outcome;
        };
    }

    /** A watch carries no value, so a cache has to fetch it. */
    @Override
    public void follow(Consumer<String> onValue) throws Exception {
        ZooKeeper session = connect(awaitFollower());
        session.addWatch(
                PATH,
                event -> session.getData(
                        PATH,
                        false,
                        (code, path, context, data, stat) -> {
                            if (data != null) {
                                onValue.accept(new String(data, UTF_8));
                            }
                        },
                        null),
                AddWatchMode.PERSISTENT);
    }

    private static void finish(CompletableFuture<Long> outcome, int code) {
        if (code == KeeperException.Code.OK.intValue()) {
            outcome.complete(0L);
        } else {
            outcome.completeExceptionally(KeeperException.create(KeeperException.Code.get(code)));
        }
    }
}
