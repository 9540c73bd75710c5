package io.quorate.jepsen.sim;

import static com.google.common.base.Verify.verify;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;

/** A patch that puts a bug into the product. It is applied to copies, which are compiled to stand in for the real classes. */
record PlantedBug(Path patch) {
    private static final Path PROJECT = Path.of("..");

    static List<PlantedBug> all() throws IOException {
        try (Stream<Path> patches = Files.list(Path.of("planted-bugs"))) {
            return patches.sorted().map(PlantedBug::new).toList();
        }
    }

    String name() {
        return patch.getFileName().toString().replace(".patch", "");
    }

    /** The patched sources by path. A hunk is found by its text, so that edits elsewhere in its file leave it valid. */
    Map<Path, String> apply() throws IOException {
        Map<Path, String> sources = new LinkedHashMap<>();
        for (String section : Iterables.skip(Splitter.on("\n--- a/").split(Files.readString(patch)), 1)) {
            Path file = PROJECT.resolve(section.lines().findFirst().orElseThrow());
            String source = Files.readString(file);
            for (String hunk : Iterables.skip(Splitter.onPattern("\n@@.*\n").split(section), 1)) {
                String before = side(hunk, '-');
                verify(
                        source.contains(before) && source.indexOf(before) == source.lastIndexOf(before),
                        "%s no longer fits %s",
                        patch,
                        file);
                source = source.replace(before, side(hunk, '+'));
            }
            sources.put(file, source);
        }
        return sources;
    }

    private static String side(String hunk, char sign) {
        return hunk.lines()
                .filter(line -> line.isEmpty() || line.charAt(0) == ' ' || line.charAt(0) == sign)
                .map(line -> line.isEmpty() ? line : line.substring(1))
                .collect(Collectors.joining("\n"));
    }

    void compileInto(Path directory) throws IOException {
        var arguments = new ArrayList<>(
                List.of("-proc:none", "-d", directory.toString(), "-cp", System.getProperty("java.class.path")));
        for (Map.Entry<Path, String> source : apply().entrySet()) {
            arguments.add(Files.writeString(directory.resolve(source.getKey().getFileName()), source.getValue())
                    .toString());
        }
        var errors = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, errors, errors, arguments.toArray(String[]::new));
        verify(status == 0, "%s does not compile: %s", patch, errors.toString(UTF_8));
    }

    @Override
    public String toString() {
        return name();
    }
}
