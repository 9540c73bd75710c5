package io.quorate.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;

/**
 * Keeps a data directory's damaged files, in folders inside it since it may be a mount point.
 *
 * <p>The verdict is written before any file moves and is itself moved last, so that after a crash the rest is moved too.
 */
final class Quarantine {
    private static final String FOLDER = "damaged-";
    private static final String FINDING = "finding.txt";

    private final Path root;
    private final Path verdict;

    Quarantine(Path root) {
        this.root = root;
        this.verdict = root.resolve("quorate.condemned");
    }

    void condemn(String finding) throws IOException {
        Disk.writeSynced(verdict, finding.getBytes(UTF_8));
        Disk.sync(root);
    }

    void checkNotCondemned() throws IOException {
        if (Files.exists(verdict)) {
            throw new DamageException(new String(Disk.readSmall(verdict), UTF_8));
        }
    }

    /** Moves those of the files that exist, and returns where to. */
    Path takeIn(List<Path> files, String finding) throws IOException {
        condemn(finding);
        Path folder = nextFolder();
        Disk.createPrivateDirectory(folder);
        for (Path file : files) {
            if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
                Files.move(file, folder.resolve(file.getFileName()));
            }
        }
        Disk.sync(folder);
        Disk.sync(root);
        Files.move(verdict, folder.resolve(FINDING));
        Disk.sync(folder);
        Disk.sync(root);
        return folder;
    }

    /** The first that is new, or was left unfinished. */
    private Path nextFolder() {
        int number = 1;
        while (Files.exists(root.resolve(FOLDER + number).resolve(FINDING))) {
            number++;
        }
        return root.resolve(FOLDER + number);
    }

    boolean holdsAnything() throws IOException {
        return Disk.list(root).stream().anyMatch(this::owns);
    }

    boolean owns(Path file) {
        return file.equals(verdict) || file.getFileName().toString().matches(FOLDER + "\\d+");
    }
}
