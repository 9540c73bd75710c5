package io.quorate.benchmarks.peers;

import static com.google.common.base.Verify.verify;

import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.quorate.benchmarks.peers.etcd.Done;
import io.quorate.benchmarks.peers.etcd.Events;
import io.quorate.benchmarks.peers.etcd.Found;
import io.quorate.benchmarks.peers.etcd.KVGrpc;
import io.quorate.benchmarks.peers.etcd.Key;
import io.quorate.benchmarks.peers.etcd.MaintenanceGrpc;
import io.quorate.benchmarks.peers.etcd.MemberStatus;
import io.quorate.benchmarks.peers.etcd.Nothing;
import io.quorate.benchmarks.peers.etcd.Pair;
import io.quorate.benchmarks.peers.etcd.WatchGrpc;
import io.quorate.benchmarks.peers.etcd.WatchStart;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.work.Cluster;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.Rpc;
import io.quorate.transport.Address;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Three of the {@code etcd} on the path, with default settings, called by generated gRPC stubs. */
public final class EtcdCluster extends Cluster {
    private static final Key THE_KEY = Key.newBuilder().setKey(KEY).build();

    private final List<Address> peerAddresses = Workspace.freeAddresses(3);
    private final List<Rpc> probes =
            addresses.stream().map(EtcdCluster::connect).toList();

    public EtcdCluster(Workspace workspace) {
        super(workspace, 3);
    }

    @Override
    protected ProcessBuilder command(int node) {
        String members = IntStream.range(0, 3)
                .mapToObj(each -> "node-%s=http://%s".formatted(each, peerAddresses.get(each)))
                .collect(Collectors.joining(","));
        return new ProcessBuilder(
                "etcd",
                "--name=node-" + node,
                "--data-dir=" + workspace.data("node-" + node),
                "--initial-cluster=" + members,
                "--listen-peer-urls=http://" + peerAddresses.get(node),
                "--initial-advertise-peer-urls=http://" + peerAddresses.get(node),
                "--listen-client-urls=http://" + addresses.get(node),
                "--advertise-client-urls=http://" + addresses.get(node));
    }

    private static Rpc connect(Address address) {
        return new Rpc(address, InsecureChannelCredentials.create());
    }

    /** An empty one if the node does not answer. */
    private MemberStatus status(int node) {
        ManagedChannel channel = probes.get(node).channel();
        try {
            return MaintenanceGrpc.newBlockingStub(channel)
                    .withDeadlineAfter(100, TimeUnit.MILLISECONDS)
                    .status(Nothing.getDefaultInstance());
        } catch (StatusRuntimeException down) {
            // Or gRPC would wait a second before it dials again.
            channel.resetConnectBackoff();
            return MemberStatus.getDefaultInstance();
        }
    }

    private boolean leads(int node) {
        MemberStatus status = status(node);
        return status.getLeader() != 0
                && status.getLeader() == status.getHeader().getMemberId();
    }

    @Override
    protected boolean tryWriteWithout(int avoided) throws Exception {
        for (int node = 0; node < 3; node++) {
            if (node != avoided && leads(node)) {
                write(KVGrpc.newStub(probes.get(node).channel())).get(1, TimeUnit.SECONDS);
                return true;
            }
        }
        return false;
    }

    @Override
    public int awaitLeader() throws Exception {
        Time.until("every member follows one leader", 20, () -> {
            Set<Long> leaders = IntStream.range(0, 3)
                    .mapToObj(node -> status(node).getLeader())
                    .collect(Collectors.toSet());
            return leaders.size() == 1
                    && !leaders.contains(0L)
                    && IntStream.range(0, 3).anyMatch(this::leads);
        });
        return IntStream.range(0, 3).filter(this::leads).findFirst().orElseThrow();
    }

    private ManagedChannel channel(int node) {
        return own(connect(addresses.get(node))).channel();
    }

    @Override
    public Operation writer(int inFlight) throws Exception {
        KVGrpc.KVStub stub = KVGrpc.newStub(channel(awaitLeader()));
        return () -> write(stub);
    }

    private CompletableFuture<Long> write(KVGrpc.KVStub stub) {
        Pair pair = Pair.newBuilder().setKey(KEY).setValue(nextValue()).build();
        return Rpc.<Done>call(answer -> stub.put(pair, answer))
                .thenApply(done -> done.getHeader().getRevision());
    }

    @Override
    public Operation reader() throws Exception {
        KVGrpc.KVStub stub = KVGrpc.newStub(channel(awaitFollower()));
        return () -> Rpc.<Found>call(answer -> stub.range(THE_KEY, answer)).thenApply(found -> {
            verify(found.getValuesCount() == 1, "etcd has no value");
            return found.getHeader().getRevision();
        });
    }

    @Override
    public Operation unaryReader() throws Exception {
        return reader();
    }

    @Override
    public void follow(Consumer<String> onValue) throws Exception {
        var created = new CompletableFuture<Boolean>();
        Consumer<Events> onEvents = events -> {
            created.complete(events.getCreated());
            events.getEventsList()
                    .forEach(event -> onValue.accept(event.getStored().getValue()));
        };
        WatchGrpc.newStub(channel(awaitFollower()))
                .watch(Rpc.observer(onEvents, created::completeExceptionally, () -> {}))
                .onNext(WatchStart.newBuilder().setKey(THE_KEY).build());
        verify(Time.await(created), "etcd did not open the watch");
    }

    @Override
    protected void release() {
        probes.forEach(Rpc::close);
    }
}
