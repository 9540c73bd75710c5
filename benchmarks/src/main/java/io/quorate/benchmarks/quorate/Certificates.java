package io.quorate.benchmarks.quorate;

import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Layout;
import java.nio.file.Path;
import java.util.List;

/** One certificate for each role, made by {@code quorate certs create}. */
record Certificates(Path directory) {
    static Certificates create(Path directory) throws Exception {
        for (String role : List.of("controller", "broker", "admin")) {
            Child.run(new ProcessBuilder(
                    Layout.LAUNCHER, "certs", "create", "--dir=" + directory, "--name=" + role, "--role=" + role));
        }
        return new Certificates(directory);
    }

    Path of(String role) {
        return directory.resolve(role);
    }
}
