package io.quorate.jepsen.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** What failing disks, bad copies and editors do to bytes. */
public final class Damage {
    /** More than an array can hold. The file is sparse, so it takes no room. */
    private static final long HUGE_BYTES = 3L << 30;

    private static final List<String> WORDS =
            List.of("\n", "\r", "=", "-", ",", "#", "\\", "\\u12", "0", "9".repeat(30), "%s", "\nformat=0\n");

    private Damage() {}

    /** Writes the file with other content than this, and now and then makes it huge. */
    public static void write(Path file, ByteString sound, SplittableRandom random) throws IOException {
        boolean huge = random.nextInt(20) == 0;
        Files.write(file, (huge ? sound : of(sound, random)).toByteArray());
        if (huge) {
            try (var grown = new RandomAccessFile(file.toFile(), "rw")) {
                grown.setLength(HUGE_BYTES);
            }
        }
    }

    /** Never the same bytes. */
    static ByteString of(ByteString sound, SplittableRandom random) {
        ByteString damaged = sound;
        while (damaged.equals(sound) || random.nextInt(3) == 0) {
            damaged = once(damaged, random);
        }
        return damaged;
    }

    private static ByteString once(ByteString bytes, SplittableRandom random) {
        int from = random.nextInt(bytes.size() + 1);
        int to = Math.min(bytes.size(), from + Fuzz.pick(List.of(1, 1, 8, 512), random));
        byte[] stretch = bytes.substring(from, to).toByteArray();
        switch (random.nextInt(7)) {
            case 0 -> {
                return bytes.substring(0, from);
            }
            case 1 -> stretch = new byte[0];
            case 2 -> to = from;
            case 3 -> Arrays.fill(stretch, (byte) (random.nextBoolean() ? 0 : -1));
            case 4 -> random.nextBytes(stretch);
            case 5 -> stretch = Fuzz.pick(WORDS, random).getBytes(ISO_8859_1);
            default -> {
                if (stretch.length > 0) {
                    stretch[0] ^= (byte) (1 << random.nextInt(8));
                }
            }
        }
        return bytes.substring(0, from).concat(ByteString.copyFrom(stretch)).concat(bytes.substring(to));
    }
}
