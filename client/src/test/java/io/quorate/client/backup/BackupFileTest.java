package io.quorate.client.backup;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.hash.Hashing;
import io.quorate.metadata.Backups;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Uuid;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ImageChunk;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupFileTest {
    private static final int FORMAT_AT = 15;
    private static final int BODY_AT = 24;
    private static final int CHECKSUM_BYTES = 32;

    private final Backup backup = backupWith("first");

    @TempDir
    Path directory;

    private Path file;
    private byte[] whole;

    @BeforeEach
    void save() throws IOException {
        file = directory.resolve("cluster.backup");
        BackupFile.write(file, backup);
        whole = Files.readAllBytes(file);
    }

    @Test
    void aBackupIsPrivateAndReplacesAnEarlierOneAlsoBehindALink() throws IOException {
        assertThat(BackupFile.read(file)).isEqualTo(backup);
        Path link = Files.createSymbolicLink(directory.resolve("latest"), file);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

        BackupFile.write(link, backupWith("second"));

        assertThat(BackupFile.read(file)).isEqualTo(backupWith("second"));
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        assertThat(directory.toFile().list()).containsExactlyInAnyOrder("cluster.backup", "latest");
    }

    @Test
    void nothingButABackupIsReplacedAndOnlyByABackup() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes"), "mine");
        assertThatThrownBy(() -> BackupFile.write(notes, backup)).hasMessageContaining("is not a backup");
        assertThatThrownBy(() -> BackupFile.write(directory, backup)).hasMessageContaining("is not a backup");
        assertThatThrownBy(() -> BackupFile.write(directory.resolve("no/file"), backup))
                .hasMessageContaining("No such file or directory");
        assertThatThrownBy(() ->
                        BackupFile.write(file, backup.toBuilder().clearHistory().build()))
                .hasMessageContaining("no cluster yet");
        assertThat(notes).hasContent("mine");
        assertThat(file).hasBinaryContent(whole);
    }

    @Test
    void aQuorumThatWasFoundedAnewLeavesTheOldOnesBackupButARestoredOneReplacesIt() throws IOException {
        Backup.Builder other = backup.toBuilder();
        other.getHistoryBuilder().getFoundingIdBuilder().setLow(3);
        Backup foundedAnew = other.build();
        Backup restored =
                other.addAncestors(backup.getHistory().getFoundingId()).build();

        assertThatThrownBy(() -> BackupFile.write(file, foundedAnew))
                .hasMessageContaining("is a backup of cluster 'shop'");
        assertThat(file).hasBinaryContent(whole);

        BackupFile.write(file, restored);
        assertThat(BackupFile.read(file)).isEqualTo(restored);

        Files.write(file, Arrays.copyOf(whole, BODY_AT));
        BackupFile.write(file, foundedAnew);
        assertThat(BackupFile.read(file)).isEqualTo(foundedAnew);
    }

    @Test
    void everyTruncationIsNamed() throws IOException {
        for (int length = 0; length < whole.length; length++) {
            isRefused(Arrays.copyOf(whole, length), length == 0 ? "is empty" : "is truncated");
        }
    }

    @Test
    void everyAlteredByteIsFound() throws IOException {
        for (int at = 0; at < whole.length; at++) {
            byte[] altered = whole.clone();
            altered[at] ^= (byte) (1 << (at % 8));
            isRefused(altered, at >= BODY_AT ? "does not match its checksum" : file.toString());
        }
        isRefused(Arrays.copyOf(whole, whole.length + 1), "has been altered");
    }

    @Test
    void otherFilesAreNamedForWhatTheyAre() throws IOException {
        isRefused("topics: []".getBytes(UTF_8), "is not a Quorate backup");
        byte[] newer = whole.clone();
        newer[FORMAT_AT] = 2;
        isRefused(newer, "has format 2, and this version of Quorate reads up to 1");
        assertThatThrownBy(() -> BackupFile.read(directory)).hasMessageContaining("is not a regular file");
        assertThatThrownBy(() -> BackupFile.read(directory.resolve("none"))).hasMessageContaining("No such file");

        Files.write(file, whole);
        try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(3L << 30);
        }
        assertThatThrownBy(() -> BackupFile.read(file)).hasMessageContaining("at most 1 GiB");
    }

    @Test
    void metadataOfANewerLevelIsRefusedByName() throws IOException {
        ImageChunk.Builder chunk = ImageChunk.parseFrom(backup.getImageChunks(0)).toBuilder();
        chunk.addFeaturesBuilder().setName(FormatLevel.FEATURE).setLevel(FormatLevel.HIGHEST + 1);
        BackupFile.write(
                file,
                backup.toBuilder()
                        .setImageChunks(0, chunk.build().toByteString())
                        .build());

        assertThatThrownBy(() -> BackupFile.read(file)).hasMessageContaining("is from a newer Quorate");
    }

    /** The checksum is made to match, so that the damage gets as far as the parser and the image. */
    @Test
    void randomBodiesAreRefusedOrLoadWhole() throws IOException {
        var random = new Random(1);
        int end = whole.length - CHECKSUM_BYTES;
        int refused = 0;
        for (int round = 0; round < 2000; round++) {
            byte[] fuzzed = whole.clone();
            for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
                fuzzed[random.nextInt(BODY_AT, end)] = (byte) random.nextInt();
            }
            Hashing.sha256().hashBytes(fuzzed, 0, end).writeBytesTo(fuzzed, end, CHECKSUM_BYTES);
            Files.write(file, fuzzed);
            try {
                assertThat(Backups.image(BackupFile.read(file)).offset()).isEqualTo(backup.getOffset());
            } catch (BackupFileException e) {
                assertThat(e).hasMessageContaining("matches its checksum, but");
                refused++;
            }
        }
        assertThat(refused).isBetween(1000, 1999);
    }

    private void isRefused(byte[] content, String cause) throws IOException {
        Files.write(file, content);
        assertThatThrownBy(() -> BackupFile.read(file))
                .isInstanceOf(BackupFileException.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("\n");
    }

    private static Backup backupWith(String value) {
        Uuid id = Uuid.newBuilder().setHigh(1).setLow(2).build();
        Batch.Builder batch = Batch.newBuilder();
        batch.addRecordsBuilder()
                .getConfigBuilder()
                .setResource(ConfigResources.CLUSTER)
                .setKey("app.key")
                .setValue(value);
        batch.addRecordsBuilder()
                .getRegisterBrokerBuilder()
                .setBrokerId(1)
                .setHost("broker")
                .setPort(1);
        batch.addRecordsBuilder().getTopicBuilder().setName("orders").setTopicId(id);
        batch.addRecordsBuilder()
                .getPartitionBuilder()
                .setTopicId(id)
                .addReplicas(1)
                .addIsr(1)
                .setLeader(1);
        return Backups.of(
                MetadataImage.EMPTY.apply(batch.build(), 1),
                History.newBuilder().setClusterId("shop").setFoundingId(id).build(),
                List.of());
    }
}
