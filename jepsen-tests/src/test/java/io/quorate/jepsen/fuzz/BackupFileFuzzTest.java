package io.quorate.jepsen.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.quorate.client.backup.BackupFile;
import io.quorate.client.backup.BackupFileException;
import io.quorate.metadata.Backups;
import io.quorate.proto.api.Backup;
import io.quorate.server.backup.Restore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged bytes in a backup that holds every kind of metadata. */
class BackupFileFuzzTest {
    private static final Path SOUND = Path.of("src/test/resources/formats/0.1.0/cluster.backup");

    @TempDir
    Path directory;

    @Test
    void damageToTheFileIsAlwaysRefused() throws IOException {
        ByteString content = ByteString.copyFrom(Files.readAllBytes(SOUND));
        Fuzz.run(500, random -> {
            Damage.write(file(), content, random);
            assertThat(read()).isEmpty();
        });
    }

    @Test
    void damageFromBeforeTheChecksumWasTakenIsRefusedOrRestores() {
        Backup sound = BackupFile.read(SOUND);
        Fuzz.run(300, random -> {
            Files.deleteIfExists(file());
            BackupFile.write(
                    file(),
                    sound.toBuilder()
                            .setImageChunks(0, Damage.of(sound.getImageChunks(0), random))
                            .build());
            read().ifPresent(backup ->
                    assertThat(Restore.of(backup).offset()).isEqualTo(sound.getOffset() + Backups.OFFSET_MARGIN));
        });
    }

    private Path file() {
        return directory.resolve("cluster.backup");
    }

    private Optional<Backup> read() {
        return Fuzz.readOrRefuse(file(), BackupFileException.class, () -> BackupFile.read(file()));
    }
}
