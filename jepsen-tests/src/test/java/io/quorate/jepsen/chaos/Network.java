package io.quorate.jepsen.chaos;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import com.google.common.net.InetAddresses;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.MethodDescriptor;
import io.quorate.transport.Address;
import io.quorate.transport.Dialer;
import io.quorate.transport.Link;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Predicate;

/**
 * A TCP proxy that knows both ends of each connection by name, and can so cut any link in either direction.
 *
 * <p>A cut holds bytes and closes back, as lost packets would, and they arrive when it heals. The proxy connects only to
 * the loopback ports that it has handed out.
 */
public final class Network implements AutoCloseable {
    public record Path(String from, String to) {}

    /** Some paths that carry nothing until it is closed. */
    public final class Cut implements AutoCloseable {
        private final Set<Path> paths;
        private final CountDownLatch struck = new CountDownLatch(1);

        private Cut(Set<Path> paths) {
            this.paths = paths;
        }

        /** Whether it holds anything back within that time. */
        boolean strikesWithin(Duration limit) {
            return Uninterruptibles.awaitUninterruptibly(struck, limit);
        }

        @Override
        public void close() {
            synchronized (cuts) {
                cuts.remove(this);
                cuts.notifyAll();
            }
        }
    }

    private interface Task {
        void run() throws IOException, InterruptedException;
    }

    private static final InetAddress LOOPBACK = InetAddresses.forString("127.0.0.1");

    private final ExecutorService threads = Executors.newCachedThreadPool(
            new ThreadFactoryBuilder().setNameFormat("proxy-%d").setDaemon(true).build());
    private final Map<Address, String> owners = new ConcurrentHashMap<>();
    private final Map<Socket, Path> connections = new ConcurrentHashMap<>();
    private final Queue<Closeable> ports = new ConcurrentLinkedQueue<>();
    private final Set<Cut> cuts = new HashSet<>();

    /** A port for that node. A socket that is bound but never listens keeps others off it while the node is down. */
    Address reserve(String name) {
        try {
            var placeholder = new Socket();
            ports.add(placeholder);
            placeholder.setReuseAddress(true);
            placeholder.bind(null);
            var address = new Address(LOOPBACK.getHostAddress(), placeholder.getLocalPort());
            owners.put(address, name);
            return address;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Names a node that has a port of its own. */
    public void admit(String name, Address address) {
        owners.put(address, name);
    }

    /** The JVM options that send all of a process's gRPC connections here, by HTTP CONNECT to a port of its own. */
    public String jvmOptionsFor(String source) {
        Address entrance = listen(source, null);
        return "-Dhttps.proxyHost=%s -Dhttps.proxyPort=%d -Dhttp.nonProxyHosts="
                .formatted(entrance.host(), entrance.port());
    }

    /** The same for a client in this JVM, which is given a port for each node that it dials. */
    Dialer dialerFor(String source, Dialer direct) {
        Map<Address, Address> entrances = new HashMap<>();
        return new Dialer() {
            @Override
            public <Q, R> Link<Q> dial(Address address, MethodDescriptor<Q, R> method, Link.Listener<R> listener) {
                return direct.dial(
                        entrances.computeIfAbsent(address, target -> listen(source, target)), method, listener);
            }
        };
    }

    public Cut cut(Set<Path> paths) {
        var cut = new Cut(paths);
        synchronized (cuts) {
            cuts.add(cut);
        }
        return cut;
    }

    /** Breaks the connections that were dialled along such a path, with all that is in them, and returns whether there were any. */
    @CanIgnoreReturnValue
    boolean reset(Predicate<Path> dialled) {
        List<Socket> broken =
                List.copyOf(Maps.filterValues(connections, dialled::test).keySet());
        broken.forEach(Network::discard);
        return !broken.isEmpty();
    }

    /** With no target, each connection names its own. */
    private Address listen(String source, Address target) {
        try {
            var server = new ServerSocket(0, 1000, LOOPBACK);
            ports.add(server);
            spawn(() -> {
                while (!server.isClosed()) {
                    Socket caller = server.accept();
                    spawn(() -> serve(source, caller, target));
                }
            });
            return new Address(LOOPBACK.getHostAddress(), server.getLocalPort());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void serve(String source, Socket caller, Address fixedTarget) throws IOException, InterruptedException {
        try (caller;
                var callee = new Socket(Proxy.NO_PROXY)) {
            Address target = fixedTarget == null ? readConnect(caller) : fixedTarget;
            if (!owners.containsKey(target)) {
                return;
            }
            var out = new Path(source, owners.get(target));
            var back = new Path(out.to(), source);
            connections.put(caller, out);
            connections.put(callee, out);
            try {
                awaitOpen(out);
                callee.connect(new InetSocketAddress(LOOPBACK, target.port()));
                if (fixedTarget == null) {
                    caller.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(US_ASCII));
                }
                Future<?> sending = spawn(() -> pump(caller, callee, out));
                pump(callee, caller, back);
                Futures.getUnchecked(sending);
            } finally {
                // A refusal has to travel too.
                awaitOpen(back);
                connections.remove(caller);
                connections.remove(callee);
            }
        }
    }

    /** The caller sends no more until it is answered, so the reader takes nothing but the request. */
    private static Address readConnect(Socket caller) throws IOException {
        var request = new BufferedReader(new InputStreamReader(caller.getInputStream(), US_ASCII));
        String first = request.readLine();
        for (String line = first; !"".equals(line); line = request.readLine()) {
            if (line == null) {
                throw new EOFException();
            }
        }
        return Address.parse(Splitter.on(' ').splitToList(first).get(1));
    }

    private void pump(Socket from, Socket to, Path path) throws InterruptedException {
        var buffer = new byte[16 << 10];
        try {
            to.setTcpNoDelay(true);
            InputStream input = from.getInputStream();
            for (int length = input.read(buffer); length >= 0; length = input.read(buffer)) {
                awaitOpen(path);
                to.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException broken) {
            // The other end learns of it as of any close.
        }
        awaitOpen(path);
        discard(to);
    }

    private void awaitOpen(Path path) throws InterruptedException {
        synchronized (cuts) {
            while (isHeldBack(path)) {
                cuts.wait();
            }
        }
    }

    private boolean isHeldBack(Path path) {
        List<Cut> across = cuts.stream().filter(cut -> cut.paths.contains(path)).toList();
        across.forEach(cut -> cut.struck.countDown());
        return !across.isEmpty();
    }

    @CanIgnoreReturnValue
    private Future<?> spawn(Task task) {
        return threads.submit(() -> {
            try {
                task.run();
            } catch (IOException | InterruptedException over) {
                // Its connection or the whole network has closed.
            }
        });
    }

    private static void discard(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        ports.forEach(Network::discard);
        reset(path -> true);
        threads.shutdownNow();
    }
}
