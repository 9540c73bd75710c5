package io.quorate.jepsen;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FaultsPageTest {
    private static final Path REPOSITORY = Path.of("..");
    private static final Pattern ROW = Pattern.compile("(?m)^\\| ([A-Z]\\d+) \\|[^|\n]+\\|([^|\n]*)\\|$");
    private static final Pattern CLASS = Pattern.compile("`([\\w.]+)`");
    private static final Pattern METHOD = Pattern.compile("void ([a-z]\\d+)[a-z]?[_A-Z]\\w*\\(");

    @Test
    void everyRowHasTheTestsThatItListsAndEveryTestOfAFaultHasARow() throws IOException {
        SetMultimap<String, String> classesById = classesById();
        List<MatchResult> rows = ROW.matcher(Files.readString(REPOSITORY.resolve("docs/faults.md")))
                .results()
                .toList();

        assertThat(rows).extracting(row -> row.group(1)).containsExactlyInAnyOrderElementsOf(classesById.keySet());
        for (MatchResult row : rows) {
            assertThat(CLASS.matcher(row.group(2)).results().map(name -> name.group(1)))
                    .as("the tests of " + row.group(1))
                    .isNotEmpty()
                    .isSubsetOf(classesById.get(row.group(1)));
        }
    }

    /** From the sources, as the other modules' tests are not on this one's class path. */
    private static SetMultimap<String, String> classesById() throws IOException {
        SetMultimap<String, String> found = HashMultimap.create();
        for (Path tests : testDirectories()) {
            for (Path file : MoreFiles.fileTraverser().breadthFirst(tests)) {
                if (file.toString().endsWith(".java")) {
                    String name = file.getParent().getFileName() + "." + MoreFiles.getNameWithoutExtension(file);
                    METHOD.matcher(Files.readString(file))
                            .results()
                            .forEach(method -> found.put(method.group(1).toUpperCase(Locale.ROOT), name));
                }
            }
        }
        return found;
    }

    private static List<Path> testDirectories() throws IOException {
        try (Stream<Path> modules = Files.list(REPOSITORY)) {
            return modules.map(module -> module.resolve("src/test/java"))
                    .filter(Files::isDirectory)
                    .toList();
        }
    }
}
