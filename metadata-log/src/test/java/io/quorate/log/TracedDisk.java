package io.quorate.log;

import com.google.protobuf.ByteString;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * Follows a process's system calls under one directory, and tells what a power cut could leave of it. It promises no more
 * than POSIX does: content is durable once its file is synced, and a name once its directory is.
 */
final class TracedDisk {
    /** Content by relative path. A directory's path ends in a slash. */
    record Image(SortedMap<String, ByteString> files) {}

    private static final class Inode {
        final boolean directory;
        ByteString content = ByteString.EMPTY;
        ByteString synced = ByteString.EMPTY;

        Inode(boolean directory) {
            this.directory = directory;
        }
    }

    private record Name(Inode directory, String name) {}

    /** A creation has no {@code from}, and a deletion no {@code to}. */
    private record Move(Inode inode, Name from, Name to, boolean mayOvertake, Set<Inode> unsyncedDirectories) {
        void applyTo(Map<Name, Inode> names) {
            names.remove(from);
            if (to != null) {
                names.put(to, inode);
            }
        }
    }

    private final Path base;
    private final Path inOrder;
    private final Predicate<Path> ignored;
    private final Inode root = new Inode(true);
    private final Map<Name, Inode> names = new HashMap<>();
    private final List<Move> moves = new ArrayList<>();

    /**
     * The base is there, empty and durable.
     *
     * @param inOrder a directory in which no new name overtakes an earlier one
     */
    TracedDisk(Path base, Path inOrder, Predicate<Path> ignored) {
        this.inOrder = inOrder;
        this.base = base;
        this.ignored = ignored;
    }

    void follow(Syscall call) {
        Path path = call.path();
        if (!path.startsWith(base) || ignored.test(path)) {
            return;
        }
        Inode inode = find(path);
        switch (call.name()) {
            case "openat" -> open(path, inode, call.arguments().get(2));
            case "mkdir", "mkdirat" -> move(new Inode(true), null, nameOf(path));
            case "rename", "renameat", "renameat2" -> move(inode, nameOf(path), nameOf(call.target()));
            case "unlink", "unlinkat", "rmdir" -> move(inode, nameOf(path), null);
            case "write" -> inode.content = inode.content.concat(call.bytes(1));
            case "pwrite64" -> overwrite(inode, (int) call.number(3), call.bytes(1));
            case "ftruncate" -> inode.content = inode.content.substring(0, (int) call.number(1));
            case "fsync", "fdatasync" -> {
                inode.synced = inode.content;
                moves.forEach(move -> move.unsyncedDirectories().remove(inode));
            }
            default -> throw new IllegalArgumentException("Cannot follow the " + call);
        }
    }

    boolean isSynced(Path file) {
        return find(file).synced.equals(find(file).content);
    }

    /** What the running process sees, and what its death alone would leave. */
    Image cached() {
        return image(move -> true, file -> true);
    }

    /** What was synced, with none of the rest, all of it, all of its names, or any one change that has overtaken the others. */
    Set<Image> afterPowerCut() {
        Set<Image> images = new LinkedHashSet<>();
        images.add(image(move -> false, file -> false));
        images.add(cached());
        images.add(image(move -> true, file -> false));
        for (Move early : moves) {
            if (early.mayOvertake() && !early.unsyncedDirectories().isEmpty()) {
                images.add(image(early::equals, file -> false));
            }
        }
        for (Inode early : names.values()) {
            if (!early.content.equals(early.synced)) {
                images.add(image(move -> false, early::equals));
            }
        }
        return images;
    }

    private Image image(Predicate<Move> luckyMove, Predicate<Inode> luckyContent) {
        Map<Name, Inode> left = new HashMap<>();
        moves.stream()
                .filter(move -> move.unsyncedDirectories().isEmpty() || luckyMove.test(move))
                .forEach(move -> move.applyTo(left));
        var image = new Image(new TreeMap<>());
        list(root, "", left, luckyContent, image);
        return image;
    }

    private static void list(Inode directory, String path, Map<Name, Inode> left, Predicate<Inode> lucky, Image image) {
        left.forEach((name, inode) -> {
            if (name.directory() == directory) {
                String own = path + name.name() + (inode.directory ? "/" : "");
                image.files().put(own, lucky.test(inode) ? inode.content : inode.synced);
                list(inode, own, left, lucky, image);
            }
        });
    }

    private void open(Path path, Inode existing, String flags) {
        if (existing == null) {
            move(new Inode(false), null, nameOf(path));
        } else if (flags.contains("O_TRUNC")) {
            existing.content = ByteString.EMPTY;
        }
    }

    private static void overwrite(Inode file, int position, ByteString data) {
        ByteString rest = file.content.substring(Math.min(position + data.size(), file.content.size()));
        file.content = file.content.substring(0, position).concat(data).concat(rest);
    }

    private void move(Inode inode, Name from, Name to) {
        var move = new Move(
                Objects.requireNonNull(inode),
                from,
                to,
                to == null || to.directory() != find(inOrder),
                new HashSet<>());
        for (Name name : new Name[] {from, to}) {
            if (name != null) {
                move.unsyncedDirectories().add(name.directory());
            }
        }
        moves.add(move);
        move.applyTo(names);
    }

    private Inode find(Path path) {
        return path.equals(base) ? root : names.get(nameOf(path));
    }

    private Name nameOf(Path path) {
        return new Name(find(path.getParent()), path.getFileName().toString());
    }
}
