package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.cli.console.Logging;
import io.quorate.cli.options.VoterList;
import io.quorate.server.QuorateServer;
import io.quorate.server.ServerSettings;
import io.quorate.transport.Address;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Runs three controllers, a broker, some commands and a failover in one JVM, on loopback and in the working directory, so that {@code
 * quorate archive-classes} learns which classes they load.
 */
final class Rehearsal {
    private static final long POLL_MS = 100;

    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Logging.silence();
        for (String role : List.of("controller", "broker", "admin")) {
            run("certs create --dir certs --name " + role + " --role " + role);
        }
        SortedMap<Integer, Address> voters =
                new TreeMap<>(Map.of(1, freeAddress(), 2, freeAddress(), 3, freeAddress()));
        Address controller = voters.get(voters.firstKey());
        String quorum = " --tls-dir certs/admin --timeout 1m --quorum " + controller;
        start("run controller --id 1 --tls-dir certs/controller --data-dir controller --election-timeout 2s --voters "
                + new VoterList(voters));
        QuorateServer second = startController(2, voters);
        startController(3, voters);
        run("quorum status" + quorum);
        Address broker = freeAddress();
        start("run broker --id 1 --tls-dir certs/broker --data-dir broker --listen " + broker + " --quorum "
                + controller);
        while (!run("broker list" + quorum).contains("ACTIVE")) {
            Thread.sleep(POLL_MS);
        }
        run("topic create rehearsal --replication-factor 1 --wait" + quorum);
        run("config set topic rehearsal retention.ms=1000" + quorum);
        run("topic describe rehearsal --json" + quorum);
        run("route rehearsal key --tls-dir certs/admin --broker " + broker);
        run("quorum transfer 2" + quorum);
        second.close();
        run("config set cluster app.rehearsed=true" + quorum);
        Runtime.getRuntime().halt(0);
    }

    @CanIgnoreReturnValue
    private static QuorateServer startController(int id, SortedMap<Integer, Address> voters) {
        return QuorateServer.start(ServerSettings.builder(id, voters, Path.of("controller-" + id))
                .electionTimeout(Duration.ofSeconds(2))
                .tls(Tls.fromDirectory(Path.of("certs", "controller")))
                .build());
    }

    private static void start(String words) {
        new Thread(() -> run(words)).start();
    }

    @CanIgnoreReturnValue
    private static String run(String words) {
        var out = new StringWriter();
        int status = Main.execute(
                Splitter.on(' ').splitToList(words), new PrintWriter(out), new PrintWriter(System.err, true, UTF_8));
        if (status != 0) {
            Runtime.getRuntime().halt(status);
        }
        return out.toString();
    }

    private static Address freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Address(socket.getInetAddress().getHostAddress(), socket.getLocalPort());
        }
    }
}
