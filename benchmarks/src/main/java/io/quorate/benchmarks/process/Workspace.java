package io.quorate.benchmarks.process;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.transport.Address;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** One cluster's directory, ports and processes. Closing it kills them and removes their data, but not their logs. */
public final class Workspace implements AutoCloseable {
    /** Below the ports that the kernel gives to outgoing connections, one of which could take a stopped server's. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(10_000, 30_000));

    private final Path directory;
    private final Settings settings;
    private final List<Child> children = new ArrayList<>();

    public Workspace(Path parent, Settings settings) throws IOException {
        this.directory = Files.createTempDirectory(Files.createDirectories(parent), "cluster-");
        this.settings = settings;
        Files.createDirectory(directory.resolve("data"));
    }

    public static List<Address> freeAddresses(int count) {
        return Stream.generate(NEXT_PORT::getAndIncrement)
                .filter(Workspace::isFree)
                .limit(count)
                .map(port -> new Address("127.0.0.1", port))
                .toList();
    }

    private static boolean isFree(int port) {
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
            return true;
        } catch (IOException taken) {
            return false;
        }
    }

    public Path data(String name) {
        return directory.resolve("data").resolve(name);
    }

    public String heap() {
        return settings.heap;
    }

    public ProcessBuilder java(String classPath, String... arguments) {
        return Layout.java(heap(), classPath, List.of(arguments));
    }

    public Child start(String name, ProcessBuilder builder) throws Exception {
        Child child = Child.start(builder.directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        directory.resolve(name + ".log").toFile())));
        children.add(child);
        return child;
    }

    public void killAll() {
        children.forEach(Child::kill);
        children.forEach(Child::killAndWait);
    }

    @Override
    public void close() throws IOException {
        killAll();
        if (!settings.keep) {
            MoreFiles.deleteRecursively(directory.resolve("data"), RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }
}
