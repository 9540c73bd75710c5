package io.quorate.log;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.hash.Hashing;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.raft.Replica;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text that says whose a data directory is. Every later format must keep its {@code format=} line. */
record Identity(int nodeId, UUID directoryId) {
    private static final int FORMAT = 1;
    private static final Pattern FORMAT_LINE = Pattern.compile("(?m)^format=(\\d{1,9})$");
    private static final Pattern ID_LINES = Pattern.compile("(?m)^node\\.id=(\\d+)\ndirectory\\.id=(.+)$");

    static Identity read(Path file) throws IOException {
        byte[] content = Disk.readSmall(file);
        String text = new String(content, ISO_8859_1);
        // The format comes before the checksum, so that a newer directory is never called damaged and thrown away.
        Matcher format = FORMAT_LINE.matcher(text);
        if (format.find() && Integer.parseInt(format.group(1)) > FORMAT) {
            throw new UnusableDirectoryException(
                    Objects.requireNonNull(file.getParent()),
                    "has format %s in its %s, and this version of Quorate reads only format %d"
                            .formatted(format.group(1), file.getFileName(), FORMAT),
                    "Run the version that wrote it, or a newer one");
        }
        Matcher ids = ID_LINES.matcher(text);
        if (!ids.find()) {
            throw Faults.damaged(file, "it names no node and directory id");
        }
        try {
            var identity = new Identity(Integer.parseInt(ids.group(1)), UUID.fromString(ids.group(2)));
            if (!Arrays.equals(content, identity.encode())) {
                throw Faults.damaged(file, "it does not match its checksum");
            }
            return identity;
        } catch (IllegalArgumentException e) {
            throw Faults.damaged(file, "its node or directory id cannot be read");
        }
    }

    byte[] encode() {
        String fields = "format=" + FORMAT + "\nnode.id=" + nodeId + "\ndirectory.id=" + directoryId + "\n";
        int checksum = Hashing.crc32c().hashString(fields, ISO_8859_1).asInt();
        return (fields + "crc32c=%08x\n".formatted(checksum)).getBytes(ISO_8859_1);
    }

    Replica replica() {
        return Replica.newBuilder()
                .setNodeId(nodeId)
                .setDirectoryId(Uuid.newBuilder()
                        .setHigh(directoryId.getMostSignificantBits())
                        .setLow(directoryId.getLeastSignificantBits()))
                .build();
    }
}
