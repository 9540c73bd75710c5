package io.quorate.benchmarks.process;

import static com.google.common.base.Verify.verifyNotNull;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where the build has left things. */
public final class Layout {
    public static final Path ROOT =
            Path.of(verifyNotNull(System.getProperty("quorate.root"), "not started by benchmarks/run"));
    public static final Path TARGET = ROOT.resolve("benchmarks/target");
    public static final Path DISTRIBUTION = ROOT.resolve("cli/target/quorate");
    public static final String LAUNCHER = DISTRIBUTION.resolve("bin/quorate").toString();
    public static final String CLASSES = TARGET.resolve("classes").toString();
    public static final String CLASS_PATH = CLASSES + ":" + DISTRIBUTION.resolve("lib/*");

    private Layout() {}

    /** The class path of one profile of {@code libraries.xml}. */
    public static String library(String profile) {
        return TARGET.resolve("libraries").resolve(profile).resolve("*").toString();
    }

    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    public static ProcessBuilder java(String heap, String classPath, List<String> arguments) {
        var command = new ArrayList<>(List.of(
                jdkTool("java"),
                "-Xmx" + heap,
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dquorate.root=" + ROOT,
                "-cp",
                classPath));
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }
}
