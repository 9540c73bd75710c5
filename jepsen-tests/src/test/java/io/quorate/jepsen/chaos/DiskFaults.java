package io.quorate.jepsen.chaos;

import static com.google.common.base.Verify.verify;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Harms the files of a minority of the voters, while they are down. */
final class DiskFaults {
    private enum Harm {
        FLIP_A_BIT_IN,
        TRUNCATE,
        DELETE
    }

    private static final List<String> KINDS_OF_FILE = List.of(
            ".*\\.log", ".*\\.sst", "MANIFEST-.*|CURRENT", ".*\\.snapshot", "write\\.mark", "quorate\\.identity");

    /** With another digit there, the directory is one of a newer format, which is rightly refused and not repaired. */
    private static final String FORMAT_LINE = "format=1\n";

    private static final int MAX_UNNOTICED = 12;

    private DiskFaults() {}

    static void wipe(Blow blow) throws InterruptedException {
        List<Node> victims = blow.claimMinority();
        victims.forEach(Node::kill);
        victims.forEach(Node::deleteData);
        blow.struck(victims.toString());
        ProcessFaults.restart(blow, victims);
    }

    /** Not every byte matters, so it goes on until some victim finds that it is damaged. */
    static void damage(Blow blow) throws IOException, InterruptedException {
        List<Node> victims = blow.claimMinority();
        long foundBefore = damageFoundBy(victims);
        var deeds = new ArrayList<String>();
        for (int tries = 0; damageFoundBy(victims) == foundBefore; tries++) {
            verify(tries < MAX_UNNOTICED, "None of this was noticed: %s", deeds);
            var harms = new ArrayList<String>();
            for (Node victim : victims) {
                harms.add(harm(blow, victim));
            }
            deeds.add(String.join(", ", harms));
            blow.struck(String.join(" went unnoticed, then ", deeds));
            ProcessFaults.restart(blow, victims);
        }
    }

    private static long damageFoundBy(List<Node> nodes) {
        return nodes.stream().mapToLong(Node::damageFound).sum();
    }

    private static String harm(Blow blow, Node victim) throws IOException {
        victim.kill();
        victim.damaged = true;
        Path file = pickFile(blow, victim.dataDir);
        Harm harm = Harm.values()[blow.random.nextInt(Harm.values().length)];
        long size = Files.size(file);
        int at = apply(harm, file, blow.random);
        return "%s %s/%s (byte %d of %d)".formatted(harm, victim, victim.dataDir.relativize(file), at, size);
    }

    private static Path pickFile(Blow blow, Path dataDir) throws IOException {
        List<Path> files;
        try (Stream<Path> found = Files.find(dataDir, 2, (file, is) -> is.isRegularFile() && is.size() > 0)) {
            files = blow.shuffled(
                    found.filter(file -> !dataDir.relativize(file).toString().startsWith("damaged-"))
                            .sorted()
                            .toList());
        }
        return blow.shuffled(KINDS_OF_FILE).stream()
                .flatMap(kind -> files.stream()
                        .filter(file -> file.getFileName().toString().matches(kind)))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the first byte that it harmed. */
    private static int apply(Harm harm, Path file, RandomGenerator random) throws IOException {
        byte[] content = Files.readAllBytes(file);
        int at = random.nextInt(file.endsWith("quorate.identity") ? FORMAT_LINE.length() : 0, content.length);
        switch (harm) {
            case FLIP_A_BIT_IN -> {
                content[at] ^= (byte) (1 << random.nextInt(8));
                Files.write(file, content);
            }
            case TRUNCATE -> Files.write(file, Arrays.copyOf(content, at));
            case DELETE -> Files.delete(file);
        }
        return harm == Harm.DELETE ? 0 : at;
    }
}
