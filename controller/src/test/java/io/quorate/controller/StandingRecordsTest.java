package io.quorate.controller;

import static io.quorate.controller.Cluster.assertRefused;
import static io.quorate.controller.Cluster.resultOf;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import com.google.protobuf.ByteString;
import io.quorate.metadata.Backups;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.StandingRecords;
import io.quorate.proto.api.AlterCredential;
import io.quorate.proto.api.Backup;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Write;
import io.quorate.proto.log.CredentialRecord;
import java.util.Base64;
import java.util.List;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StandingRecordsTest {
    private static final String ALICE = "entity { type: 'user' name: 'alice' } ";
    private static final String APP = "entity { type: 'client-id' } ";
    private static final String RATE = "edits { key: 'producer_byte_rate' value: 5 }";

    private final Cluster cluster = new Cluster();

    @Test
    void aQuotaIsLoggedOnceHoweverItsEntityIsOrdered() {
        assertThat(quota(ALICE + APP + RATE)).isInstanceOf(Decision.Append.class);
        assertThat(quota(APP + ALICE + RATE)).isInstanceOf(Decision.Unchanged.class);
        assertThat(quota(ALICE + RATE)).isInstanceOf(Decision.Append.class);

        resultOf(quota(APP + ALICE + "edits { key: 'producer_byte_rate' }"));
        assertThat(cluster.tip.standing().all())
                .extracting(record -> record.getQuota().getEntityCount())
                .containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                RATE,
                ALICE + ALICE + RATE,
                ALICE + RATE + RATE,
                ALICE + "entity { type: 'ip' }",
                "entity { type: 'user' name: '' }",
                "entity { type: 'ip' name: 'example.com' }",
                "entity { type: 'ip' }" + RATE,
                ALICE + "edits { key: 'producer_byte_rate' value: 1.5 }",
                ALICE + "edits { key: 'request_percentage' value: 0 }",
                ALICE + "edits { key: 'request_percentage' value: inf }",
                ALICE + "edits { key: 'request_percentage' value: nan }",
                "entity { type: 'ip' } edits { key: 'connection_creation_rate' value: 3e9 }"
            })
    void aMalformedQuotaIsRefused(String text) {
        assertRefused(quota(text), Reason.INVALID_REQUEST);
    }

    @Test
    void aCredentialKeepsTheKeysOfRfc7677AndNotThePassword() throws Exception {
        byte[] salt = Base64.getDecoder().decode("W22ZaJ0SNY7soEsUEjb6gQ==");
        ByteString salted = ByteString.copyFrom(SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
                .generateSecret(new PBEKeySpec("pencil".toCharArray(), salt, 4096, 256))
                .getEncoded());
        var password = AlterCredential.Password.newBuilder()
                .setIterations(4096)
                .setSalt(ByteString.copyFrom(salt))
                .setSaltedPassword(salted);

        resultOf(cluster.write(Write.newBuilder()
                .setAlterCredential(AlterCredential.newBuilder()
                        .setUser("user")
                        .setMechanism(1)
                        .setPassword(password))));

        CredentialRecord.Keys keys = Iterables.getOnlyElement(
                        cluster.tip.standing().all())
                .getCredential()
                .getKeys();
        assertThat(keys.getStoredKey().toByteArray())
                .asBase64Encoded()
                .isEqualTo("WG5d8oPm3OtcPnkdi4Uo7BkeZkBFzpcXkuLmtbsT4qY=");
        assertThat(keys.getServerKey().toByteArray())
                .asBase64Encoded()
                .isEqualTo("wfPLwcE6nTWhTAmQ7tl2KeoiWGPlZqQxSrmfPwDl2dU=");
        assertThat(Iterables.getLast(cluster.log).toByteString().toString(ISO_8859_1))
                .doesNotContain(salted.toString(ISO_8859_1));
        assertRefused(cluster.write("alter_credential { user: 'user' mechanism: 2 }"), Reason.RESOURCE_NOT_FOUND);
        resultOf(cluster.write("alter_credential { user: 'user' mechanism: 1 }"));
        assertThat(cluster.tip.standing().all()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "'', 1, 4096, x, UNACCEPTABLE_CREDENTIAL",
        "u, 3, 4096, x, UNSUPPORTED_SASL_MECHANISM",
        "u, 1, 4095, x, UNACCEPTABLE_CREDENTIAL",
        "u, 2, 16385, x, UNACCEPTABLE_CREDENTIAL",
        "u, 2, 4096, '', UNACCEPTABLE_CREDENTIAL"
    })
    void anUnfitCredentialIsRefused(String user, int mechanism, int iterations, String salted, Reason reason) {
        assertRefused(
                cluster.write(
                        "alter_credential { user: '%s' mechanism: %d password { iterations: %d salt: 's' salted_password: '%s' } }"
                                .formatted(user, mechanism, iterations, salted)),
                reason);
    }

    @Test
    void theConfigsOfGroupsAreCheckedAndKeptApart() {
        resultOf(cluster.configure(group("a"), "share.auto.offset.reset=by_duration:PT1H"));
        resultOf(cluster.configure(group("ab"), "consumer.session.timeout.ms=50000"));

        assertRefused(cluster.configure(group("a"), "share.auto.offset.reset=by_duration:soon"), Reason.INVALID_CONFIG);
        assertRefused(cluster.configure(group("a"), "retention.ms=1"), Reason.INVALID_CONFIG);
        assertRefused(cluster.configure(group(""), "consumer.session.timeout.ms=1"), Reason.INVALID_REQUEST);
        assertThat(Lookups.configs(cluster.tip, group("a"))).containsOnlyKeys("share.auto.offset.reset");
    }

    @Test
    void aBackupKeepsThemAndARestoreSkipsProducerIdsThatItNeverSaw() {
        quota(ALICE + RATE);
        cluster.configure(group("a"), "consumer.session.timeout.ms=50000");
        Backup backup = Backups.of(cluster.tip, Cluster.HISTORY, List.of());

        assertThat(Backups.image(backup)).isEqualTo(cluster.tip);
        StandingRecords restored = Backups.movedAhead(backup, 2).standing();
        assertThat(restored.all()).containsAll(cluster.tip.standing().all());
        assertThat(restored.producerIds().getNextProducerId()).isEqualTo(2 * Backups.PRODUCER_ID_MARGIN);
    }

    private static ConfigResource group(String name) {
        return ConfigResource.newBuilder()
                .setType(ConfigResource.Type.GROUP)
                .setName(name)
                .build();
    }

    private Decision quota(String text) {
        return cluster.write("alter_quotas { " + text + " }");
    }
}
