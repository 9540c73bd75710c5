package io.quorate.jepsen.real;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A small file system that can really fill up. It is mounted in a namespace of its own, which needs no root. */
final class SmallDisk {
    private static final String MOUNT = "mount -t tmpfs -o size=100m none \"$0\"";

    private final Cluster cluster;
    private final Path mountPoint;
    private final long holder;

    SmallDisk(Cluster cluster, Path mountPoint) throws IOException {
        this.cluster = cluster;
        this.mountPoint = Files.createDirectories(mountPoint);
        assumeTrue(
                cluster.runProgram("sh", "-c", "unshare -rm sh -c \"$1\" \"$0\"", mountPoint, MOUNT)
                                .exitStatus()
                        == 0,
                "Skipped: this needs Linux's unshare, and user namespaces.");
        Command holding =
                cluster.runProgram("unshare", "-rm", "sh", "-c", MOUNT + " && echo $$ && exec sleep 3600", mountPoint);
        Cluster.eventually(() -> assertThat(holding.stdout()).endsWith("\n"));
        this.holder = Long.parseLong(holding.stdout().strip());
    }

    /** Runs a program that sees this file system. */
    Command run(Object... command) {
        return cluster.runProgram(
                "nsenter",
                Stream.concat(Stream.of("-t", holder, "-U", "-m", "--preserve-credentials"), Stream.of(command))
                        .toArray());
    }

    void fill() {
        assertThat(run("sh", "-c", "cat /dev/zero > \"$0\"", mountPoint.resolve("filler"))
                        .exitStatus())
                .isNotZero();
    }

    void free() {
        run("rm", mountPoint.resolve("filler")).succeeds();
    }
}
