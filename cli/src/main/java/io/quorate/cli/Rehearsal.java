package io.quorate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.cli.console.Logging;
import io.quorate.transport.Address;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;

/**
 * Runs a controller, a broker and some commands in one JVM, on loopback and in the working directory, so that {@code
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
        String controller = freeAddress();
        String quorum = " --tls-dir certs/admin --timeout 1m --quorum " + controller;
        start("run controller --id 1 --tls-dir certs/controller --data-dir controller --voters 1@" + controller);
        run("quorum status" + quorum);
        String broker = freeAddress();
        start("run broker --id 1 --tls-dir certs/broker --data-dir broker --listen " + broker + " --quorum "
                + controller);
        while (!run("broker list" + quorum).contains("ACTIVE")) {
            Thread.sleep(POLL_MS);
        }
        run("topic create rehearsal --replication-factor 1 --wait" + quorum);
        run("config set topic rehearsal retention.ms=1000" + quorum);
        run("topic describe rehearsal --json" + quorum);
        run("route rehearsal key --tls-dir certs/admin --broker " + broker);
        Runtime.getRuntime().halt(0);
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

    private static String freeAddress() throws IOException {
        try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return new Address(socket.getInetAddress().getHostAddress(), socket.getLocalPort()).toString();
        }
    }
}
