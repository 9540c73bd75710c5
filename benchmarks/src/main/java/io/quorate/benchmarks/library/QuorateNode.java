package io.quorate.benchmarks.library;

import static com.google.common.base.Verify.verify;

import com.google.protobuf.UnsafeByteOperations;
import io.quorate.cli.console.Logging;
import io.quorate.log.RocksStore;
import io.quorate.proto.api.Principal;
import io.quorate.proto.peer.Greeting;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.proto.raft.Entry;
import io.quorate.raft.Effects;
import io.quorate.raft.Raft;
import io.quorate.raft.membership.Charter;
import io.quorate.raft.state.Limits;
import io.quorate.raft.state.Timing;
import io.quorate.server.core.peers.Peers;
import io.quorate.server.core.peers.Presence;
import io.quorate.transport.Address;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Environment;
import io.quorate.transport.Ticker;
import io.quorate.transport.Turn;
import io.quorate.transport.grpc.EventLoop;
import io.quorate.transport.grpc.GrpcListener;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Quorate's Raft and log, with a controller's links, threads and limits, and a state machine that only acknowledges. */
public final class QuorateNode {
    private record Proposal(long index, CompletableFuture<Long> applied) {}

    private static final Timing TIMING = new Timing(400);

    private final EventLoop loop = new EventLoop("node");
    private final ExecutorService logWriter = Executors.newSingleThreadExecutor();
    private final Ticker clock = new Ticker(loop, TIMING.tickMs());
    private final Queue<Proposal> proposals = new ArrayDeque<>();
    private final Turn turn;
    private final RocksStore store;
    private final Raft raft;
    private final Peers peers;
    private long appliedIndex;

    private QuorateNode(NodeArguments arguments) {
        var voters = new TreeMap<Integer, String>();
        arguments.voters().forEach(address -> voters.put(voters.size(), address));
        Charter charter = Charter.toFound(arguments.id(), voters, "");
        Environment environment = loop.environment(null);
        turn = new Turn(loop, this::turn);
        store = RocksStore.open(arguments.dataDir(), arguments.id());
        raft = new Raft(charter, TIMING, Limits.DEFAULT, store, environment.random());
        var presence = new Presence(Greeting.newBuilder()
                .setReplica(raft.self())
                .setAddress(charter.address())
                .build());
        peers = new Peers(raft, presence, environment.dialer(), TIMING, clock, turn);
        var endpoint = new Endpoint<>(
                PeerGrpc.getSendMethod(), Set.of(Principal.Role.CONTROLLER), (link, caller) -> peers.accept(link));
        GrpcListener.start(
                loop,
                GrpcListener.resolve(Address.parse(charter.address()), false),
                null,
                List.of(endpoint),
                List.of(),
                loop);
    }

    public static void main(String[] words) throws Exception {
        Logging.toStderr();
        NodeArguments arguments = NodeArguments.parse(words);
        var node = new QuorateNode(arguments);
        node.loop.onHalt(() -> {
            System.err.println(
                    node.loop.halted().handle((closed, cause) -> cause).join());
            Runtime.getRuntime().halt(1);
        });
        node.loop.execute(() -> node.clock.start(node::tick));
        arguments.driveOnceLeading(
                () -> CompletableFuture.supplyAsync(node.raft::canPropose, node.loop)
                        .join(),
                node::append);
    }

    private CompletableFuture<Long> append() {
        var applied = new CompletableFuture<Long>();
        if (loop.isCurrentThread()) {
            propose(applied);
        } else {
            loop.execute(() -> propose(applied));
        }
        return applied;
    }

    private void propose(CompletableFuture<Long> applied) {
        proposals.add(new Proposal(
                raft.propose(UnsafeByteOperations.unsafeWrap(new byte[NodeArguments.ENTRY_BYTES])), applied));
        turn.request();
    }

    private void tick() {
        raft.tick(clock.nowMs());
        peers.tick(clock.nowMs());
        turn.request();
    }

    private void turn() {
        Effects effects = raft.flush(clock.nowMs());
        verify(proposals.isEmpty() || raft.isLeader(), "the leader was deposed");
        if (!effects.write().isEmpty()) {
            loop.offload(logWriter, () -> store.write(effects.write()), () -> {
                raft.written();
                turn.request();
            });
        }
        effects.messages().forEach(peers::send);
        long committed = raft.log().commitIndex();
        while (appliedIndex < committed) {
            raft.log()
                    .entries(appliedIndex + 1, committed, Limits.DEFAULT.messageBytes())
                    .forEach(this::apply);
        }
    }

    private void apply(Entry entry) {
        appliedIndex = entry.getIndex();
        if (!proposals.isEmpty() && proposals.element().index() == appliedIndex) {
            proposals.remove().applied().complete(appliedIndex);
        }
    }
}
