package io.quorate.benchmarks.suites;

import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.benchmarks.work.ScaleLines;
import io.quorate.client.backup.BackupFile;
import io.quorate.metadata.Backups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import java.nio.file.Path;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** A partition's leader from the image that is a broker's cache. Each lookup is of a random partition of a random topic. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CacheLookup {
    @Param("")
    public String backup = "";

    /** How many of the image's topics are asked for. */
    @Param("16")
    public int topics;

    private final SplittableRandom random = new SplittableRandom(1);
    private MetadataImage image = MetadataImage.EMPTY;
    private String[] names = {};
    private UUID[] ids = {};

    @Setup
    public void load() {
        image = Backups.image(BackupFile.read(Path.of(backup)));
        // Keys that equal the image's own but are other objects, as a caller's are.
        names = IntStream.range(0, topics).mapToObj(ControlPlane::topic).toArray(String[]::new);
        ids = Stream.of(names)
                .map(name ->
                        UUID.fromString(verifyNotNull(image.topic(name)).id().toString()))
                .toArray(UUID[]::new);
    }

    @Benchmark
    public int byName() {
        long bits = random.nextLong();
        return leader(image.topic(names[below(topics, bits)]), bits);
    }

    @Benchmark
    public int byId() {
        long bits = random.nextLong();
        return leader(image.topic(ids[below(topics, bits)]), bits);
    }

    private static int leader(@Nullable Topic topic, long bits) {
        return Objects.requireNonNull(topic)
                .partition(below(ScaleLines.PARTITIONS_PER_TOPIC, bits >>> 32))
                .leader();
    }

    /** Scales the low 32 bits, as a division would be much of what is measured. */
    private static int below(int bound, long bits) {
        return (int) (((bits & 0xFFFF_FFFFL) * bound) >>> 32);
    }
}
