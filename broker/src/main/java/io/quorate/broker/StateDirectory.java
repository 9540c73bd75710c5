package io.quorate.broker;

import static com.google.common.base.Verify.verifyNotNull;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSet;
import io.quorate.broker.core.BrokerMemory;
import io.quorate.broker.host.PartitionId;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.History;
import io.quorate.transport.ConfigurationException;
import io.quorate.transport.lock.DirectoryLock;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.OptionalLong;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A broker's memory as one small text file, in a directory that is locked while the broker runs. */
final class StateDirectory implements BrokerMemory, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(StateDirectory.class);
    private static final int FORMAT = 1;
    private static final int STICKY_BIT = 01000;

    private final Path directory;
    private final Path file;
    private final int brokerId;
    private final DirectoryLock lock;

    StateDirectory(Path directory, int brokerId) {
        this.directory = directory;
        this.file = directory.resolve("broker.properties");
        this.brokerId = brokerId;
        try {
            makePrivate(directory);
            DirectoryLock acquired = DirectoryLock.tryAcquire(directory);
            if (acquired == null) {
                throw new ConfigurationException(
                        "%s is in use by another node. Give each its own --data-dir.".formatted(directory));
            }
            this.lock = acquired;
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private static void makePrivate(Path directory) throws IOException {
        Files.createDirectories(directory);
        if (((int) Files.getAttribute(directory, "unix:mode") & STICKY_BIT) != 0) {
            // Run as root on /tmp, this would shut every other user out of it.
            LOG.warn("{} is shared between users, so it is not made private", directory);
            return;
        }
        try {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        } catch (FileSystemException notItsOwner) {
            // As with a volume that is mounted for a group. Its owner has decided who may read it.
            LOG.warn("{} cannot be made private: {}", directory, notItsOwner.getReason());
        }
    }

    @Override
    public Remembered load() {
        if (!Files.exists(file)) {
            return NONE.load();
        }
        try {
            var stored = new Properties();
            stored.load(new StringReader(Files.readString(file)));
            return parse(stored);
        } catch (IOException e) {
            throw unusable(e);
        } catch (IllegalArgumentException e) {
            throw new ConfigurationException(
                    "%s is damaged. Restore it, or remove it and the broker's partitions to start afresh."
                            .formatted(file),
                    e);
        }
    }

    private Remembered parse(Properties stored) {
        int format = Integer.parseInt(stored.getProperty("format", ""));
        if (format > FORMAT) {
            throw new ConfigurationException("%s has format %d, and this version reads up to %d. Run a newer Quorate."
                    .formatted(file, format, FORMAT));
        }
        int owner = Integer.parseInt(stored.getProperty("broker-id", ""));
        if (owner != brokerId) {
            throw new ConfigurationException("%s belongs to broker %d, not %d. Correct --id or --data-dir."
                    .formatted(directory, owner, brokerId));
        }
        History history = History.newBuilder()
                .setClusterId(stored.getProperty("cluster-id", ""))
                .setFoundingId(Uuids.toProto(UUID.fromString(stored.getProperty("founding-id", ""))))
                .build();
        long cleanEpoch = Long.parseLong(stored.getProperty("clean-epoch", ""));
        return new Remembered(
                history,
                items(stored, "ancestors")
                        .map(id -> Uuids.toProto(UUID.fromString(id)))
                        .toList(),
                cleanEpoch < 0 ? OptionalLong.empty() : OptionalLong.of(cleanEpoch),
                ImmutableSet.copyOf(
                        items(stored, "orphans").map(PartitionId::parse).iterator()));
    }

    private static Stream<String> items(Properties stored, String key) {
        return Splitter.on(',').trimResults().omitEmptyStrings().splitToList(stored.getProperty(key, "")).stream();
    }

    @Override
    public void save(Remembered remembered) {
        History history = verifyNotNull(remembered.history());
        String text = """
                format=%s
                broker-id=%s
                cluster-id=%s
                founding-id=%s
                ancestors=%s
                clean-epoch=%s
                orphans=%s
                """.formatted(
                        FORMAT,
                        brokerId,
                        history.getClusterId(),
                        Uuids.fromProto(history.getFoundingId()),
                        Joiner.on(',').join(Uuids.fromProtos(remembered.ancestors())),
                        remembered.cleanEpoch().orElse(-1),
                        Joiner.on(',').join(remembered.orphans()));
        Path draft = directory.resolve("broker.properties.new");
        try (FileChannel entries = FileChannel.open(directory, READ)) {
            Files.writeString(draft, text, CREATE, WRITE, TRUNCATE_EXISTING, SYNC);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            entries.force(true);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    private ConfigurationException unusable(IOException e) {
        return new ConfigurationException(
                "Cannot use %s (%s). Give --data-dir a directory that can be written.".formatted(directory, e), e);
    }

    @Override
    public void close() {
        try {
            lock.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
