package io.quorate.benchmarks.library;

import static com.google.common.base.Verify.verify;

import io.quorate.benchmarks.plan.Contender;
import io.quorate.benchmarks.plan.Line;
import io.quorate.benchmarks.plan.Settings;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.report.Notes;
import io.quorate.transport.Address;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Starts a library's three nodes, and waits for the leader's figure. */
public final class LibraryLine {
    private LibraryLine() {}

    public static void measure(Workspace workspace, Settings settings, Notes notes) throws Exception {
        boolean quorate = notes.system() == Contender.QUORATE;
        String classPath = quorate ? Layout.CLASS_PATH : jraftClassPath();
        String mainClass = LibraryLine.class.getPackageName() + (quorate ? ".QuorateNode" : ".JRaftNode");
        Path directory = Files.createDirectory(workspace.data("library"));
        List<String> voters =
                Workspace.freeAddresses(3).stream().map(Address::toString).toList();
        List<NodeArguments> all = IntStream.range(0, 3)
                .mapToObj(id -> new NodeArguments(id, directory, voters, settings.warmup, settings.duration))
                .toList();
        var nodes = new ArrayList<Child>();
        for (NodeArguments node : all) {
            // SOFAJRaft's transport keeps logs under the home directory.
            var arguments = new ArrayList<>(List.of("-Duser.home=" + directory, mainClass));
            arguments.addAll(node.toWords());
            nodes.add(workspace.start("node-" + node.id(), Layout.java(settings.heap, classPath, arguments)));
        }
        Path result = all.get(0).result();
        Thread.sleep(settings.warmup.plus(settings.duration).toMillis());
        Time.until(
                "the leader has a figure",
                200,
                () -> Files.exists(result) || !nodes.stream().allMatch(Child::isAlive));
        verify(Files.exists(result), "A node has stopped. See its log.");
        notes.add(Line.RAFT, Double.parseDouble(Files.readString(result)));
    }

    /** Its own libraries, and of Quorate's only those that the loop needs. */
    private static String jraftClassPath() throws IOException {
        var entries = new ArrayList<>(List.of(Layout.library("jraft"), Layout.CLASSES));
        try (var jars = Files.newDirectoryStream(
                Layout.DISTRIBUTION.resolve("lib"), "{quorate-cli,quorate-proto,HdrHistogram}-*")) {
            jars.forEach(jar -> entries.add(jar.toString()));
        }
        return String.join(":", entries);
    }
}
