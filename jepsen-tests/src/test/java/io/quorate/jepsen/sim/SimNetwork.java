package io.quorate.jepsen.sim;

import com.google.common.collect.Maps;
import com.google.protobuf.MessageLite;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import io.quorate.proto.Principals;
import io.quorate.proto.peer.PeerFrame;
import io.quorate.proto.peer.PeerGrpc;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Environment;
import io.quorate.transport.Link;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Links that behave as TCP's do: in order, held up by a partition, and broken by a crash. Raft's own messages are also
 * lost, repeated and reordered, as they can be across reconnections.
 */
final class SimNetwork {
    /** How long it takes to find out that the other end has vanished. */
    private static final long KEEPALIVE_MS = 8000;

    private static final int RETRANSMIT_MS = 200;

    private record Server(SimProcess process, Map<MethodDescriptor<?, ?>, Endpoint<?, ?>> endpoints) {}

    private record Direction(String from, String to) {}

    private final World world;
    private final int latencyMs;
    private final int windowMessages;
    private final Map<String, Server> servers = new HashMap<>();
    private final Set<Direction> cuts = new HashSet<>();
    private final Set<End<?, ?>> open = new LinkedHashSet<>();
    private final List<End<?, ?>> heldUp = new ArrayList<>();

    /** Takes each of Raft's messages as it is sent. */
    Consumer<PeerMessage> wiretap = message -> {};

    double loss;
    double duplication;
    double reordering;

    SimNetwork(World world) {
        this.world = world;
        this.latencyMs = world.pick(List.of(1, 2, 6));
        this.windowMessages = world.pick(List.of(4, 64, 1024));
    }

    void listen(SimProcess process, List<Endpoint<?, ?>> endpoints) {
        servers.put(process.host(), new Server(process, Maps.uniqueIndex(endpoints, Endpoint::method)));
    }

    Environment environmentOf(SimProcess process) {
        Dialer dialer = new Dialer() {
            @Override
            public <Q, R> Link<Q> dial(Address address, MethodDescriptor<Q, R> method, Link.Listener<R> listener) {
                return connect(process, address.host(), method, listener);
            }
        };
        return new Environment(process, dialer, world.random().split());
    }

    void cut(String from, String to) {
        cuts.add(new Direction(from, to));
    }

    void heal() {
        cuts.clear();
        heldUp.forEach(end -> world.after(world.random().nextInt(RETRANSMIT_MS), end.pump));
        heldUp.clear();
        loss = 0;
        duplication = 0;
        reordering = 0;
    }

    /** Breaks a host's links as a middlebox would. What was on its way may still arrive, and late. */
    void reset(String host) {
        for (End<?, ?> end : endsOn(host)) {
            end.closeFromAfar(Status.UNAVAILABLE);
            end.transmit(world.random().nextInt(1500), () -> end.other.closeFromAfar(Status.UNAVAILABLE));
        }
    }

    /** Makes a host's links carry nothing more, with no word to either end. New ones work. */
    void blackhole(String host) {
        for (End<?, ?> end : endsOn(host)) {
            end.dead = true;
            end.other.dead = true;
        }
    }

    /** A killed process's kernel closes its links. After a power cut nothing does. */
    void crashed(String host, boolean silently) {
        servers.remove(host);
        for (End<?, ?> end : endsOn(host)) {
            open.remove(end);
            end.transmit(silently ? KEEPALIVE_MS : 0, () -> end.other.closeFromAfar(Status.UNAVAILABLE));
        }
    }

    void closeLinksOf(SimProcess process) {
        open.stream().filter(end -> end.process == process).toList().forEach(end -> end.close(Status.CANCELLED));
    }

    private List<End<?, ?>> endsOn(String host) {
        return open.stream().filter(end -> end.host.equals(host)).toList();
    }

    private <Q, R> Link<Q> connect(
            SimProcess process, String host, MethodDescriptor<Q, R> method, Link.Listener<R> listener) {

        var dialling = new End<Q, R>(process.host(), method.equals(PeerGrpc.getSendMethod()));
        var accepting = new End<R, Q>(host, false);
        dialling.other = accepting;
        accepting.other = dialling;
        dialling.attach(process, listener);
        dialling.transmit(0, () -> {
            Server server = servers.get(host);
            if (server == null) {
                accepting.transmit(0, () -> dialling.closeFromAfar(Status.UNAVAILABLE.withDescription("refused")));
                return;
            }
            accepting.established = true;
            accepting.attach(server.process(), null);
            server.process().step(() -> {
                accepting.transmit(0, dialling::establish);
                accepting.listener = endpoint(server, method).accept().apply(accepting, Principals.UNCHECKED);
            });
        });
        return dialling;
    }

    @SuppressWarnings("unchecked") // The method fixes the types.
    private static <Q, R> Endpoint<Q, R> endpoint(Server server, MethodDescriptor<Q, R> method) {
        return (Endpoint<Q, R>) server.endpoints().get(method);
    }

    /** A message, or else something that happens to the link. */
    private record Packet<S>(long dueMs, S message, Runnable event) {}

    private final class End<S, R> implements Link<S> {
        final String host;
        final boolean unreliable;
        final Queue<Packet<S>> sent = new ArrayDeque<>();
        final Map<PeerMessage.BodyCase, S> lastOfKind = new HashMap<>();
        End<R, S> other;
        SimProcess process;
        Link.Listener<R> listener;
        boolean established;
        boolean dead;
        boolean closed;
        final Queue<R> arrived = new ArrayDeque<>();
        final Runnable pump = this::pump;
        final Runnable deliver = this::deliver;
        boolean paused;
        int unread;

        End(String host, boolean unreliable) {
            this.host = host;
            this.unreliable = unreliable;
        }

        void attach(SimProcess process, Link.Listener<R> listener) {
            this.process = process;
            this.listener = listener;
            open.add(this);
        }

        void establish() {
            established = true;
            tell(() -> listener.onWritable());
        }

        @Override
        public void send(S message) {
            observe(message);
            if (closed || (unreliable && world.chance(loss))) {
                return;
            }
            if (unreliable && established && duplication > 0) {
                repeat(message);
            }
            if (unreliable && established && world.chance(reordering)) {
                deliverAside(world.latencyMs(150), message);
                return;
            }
            unread++;
            enqueue(0, message, null);
        }

        private void observe(S message) {
            if (message instanceof PeerFrame frame && frame.hasMessage()) {
                wiretap.accept(frame.getMessage());
            }
            if (world.trace != null) {
                world.trace
                        .putLong(world.nowMs())
                        .putUnencodedChars(host + other.host)
                        .putBytes(((MessageLite) message).toByteArray());
            }
        }

        @Override
        public void pauseReading(boolean paused) {
            if (this.paused && !paused) {
                world.after(0, process, deliver);
            }
            this.paused = paused;
        }

        private void receive(R message) {
            arrived.add(message);
            if (process != null) {
                process.step(deliver);
            }
        }

        private void deliver() {
            while (!paused && !closed && !arrived.isEmpty()) {
                R message = arrived.remove();
                process.acquaintance.heard(message);
                listener.onMessage(message);
                if (other.unread-- == other.window()) {
                    world.after(0, () -> other.tell(() -> other.listener.onWritable()));
                }
            }
        }

        /** A copy comes some time later, or just ahead of the next of its kind, where it could best pass for that. */
        private void repeat(S message) {
            if (world.chance(duplication)) {
                deliverAside(world.latencyMs(150), message);
            }
            S earlier = lastOfKind.put(((PeerFrame) message).getMessage().getBodyCase(), message);
            if (earlier != null && ((PeerFrame) earlier).hasMessage() && world.chance(duplication)) {
                deliverAside(0, earlier);
            }
        }

        private void deliverAside(long delayMs, S message) {
            world.after(delayMs, () -> {
                if (!isCut() && !dead) {
                    other.tell(() -> other.listener.onMessage(message));
                }
            });
        }

        @Override
        public boolean writable() {
            return established && !closed && unread < window();
        }

        private int window() {
            return unreliable ? Integer.MAX_VALUE : windowMessages;
        }

        @Override
        public void close(Status reason) {
            if (!closed) {
                closed = true;
                open.remove(this);
                transmit(0, () -> other.closeFromAfar(reason));
            }
        }

        void closeFromAfar(Status reason) {
            tell(() -> {
                closed = true;
                open.remove(this);
                listener.onClosed(reason);
            });
        }

        void tell(Runnable event) {
            if (process != null) {
                process.step(() -> {
                    if (!closed) {
                        event.run();
                    }
                });
            }
        }

        void transmit(long extraDelayMs, Runnable event) {
            enqueue(extraDelayMs, null, event);
        }

        private void enqueue(long extraDelayMs, S message, Runnable event) {
            long delayMs = extraDelayMs + world.latencyMs(latencyMs);
            sent.add(new Packet<>(world.nowMs() + delayMs, message, event));
            if (sent.size() == 1) {
                world.after(delayMs, pump);
            }
        }

        private void pump() {
            if (dead) {
                return;
            }
            if (isCut()) {
                heldUp.add(this);
                return;
            }
            while (!sent.isEmpty() && sent.element().dueMs() <= world.nowMs()) {
                Packet<S> packet = sent.element();
                if (packet.event() == null) {
                    other.receive(packet.message());
                } else {
                    packet.event().run();
                }
                sent.remove();
            }
            if (!sent.isEmpty()) {
                world.after(sent.element().dueMs() - world.nowMs(), pump);
            }
        }

        private boolean isCut() {
            return !cuts.isEmpty() && cuts.contains(new Direction(host, other.host));
        }
    }
}
