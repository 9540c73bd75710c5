package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;
import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.AlterCredential;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.CredentialRecord;
import io.quorate.proto.log.MetadataRecord;
import java.util.stream.Stream;

/** Sets and deletes SCRAM credentials. It logs the keys that check a password (RFC 5802), and nothing to log in with. */
final class Credentials {
    private static final int SHA_256 = 1;
    private static final int SHA_512 = 2;
    private static final int MIN_ITERATIONS = 4_096;
    private static final int MAX_ITERATIONS = 16_384;
    private static final int MAX_BYTES = 1_024;

    private Credentials() {}

    static Decision decide(MetadataImage tip, AlterCredential request) {
        if (!Text.isName(request.getUser())) {
            throw new Refusal(Reason.UNACCEPTABLE_CREDENTIAL, Text.whyNoName(request.getUser()));
        }
        if (request.getMechanism() != SHA_256 && request.getMechanism() != SHA_512) {
            throw new Refusal(
                    Reason.UNSUPPORTED_SASL_MECHANISM, "The SCRAM mechanism is unknown. Use SHA-256 or SHA-512.");
        }
        CredentialRecord.Builder credential =
                CredentialRecord.newBuilder().setUser(request.getUser()).setMechanism(request.getMechanism());
        if (request.hasPassword()) {
            credential.setKeys(keysFor(request.getPassword(), request.getMechanism() == SHA_256));
        }
        Records records = new Records();
        records.addStanding(tip, MetadataRecord.newBuilder().setCredential(credential));
        if (records.isEmpty() && !request.hasPassword()) {
            throw new Refusal(
                    Reason.RESOURCE_NOT_FOUND,
                    "User " + quote(request.getUser()) + " has no credential for that mechanism. Check both.");
        }
        records.requireRoomForStanding(tip);
        return records.decision(Cause.CREDENTIAL_ALTERED, WriteResult.getDefaultInstance());
    }

    private static CredentialRecord.Keys keysFor(AlterCredential.Password password, boolean sha256) {
        if (password.getIterations() < MIN_ITERATIONS || password.getIterations() > MAX_ITERATIONS) {
            throw new Refusal(
                    Reason.UNACCEPTABLE_CREDENTIAL,
                    "The credential has %d iterations. Use %d to %d."
                            .formatted(password.getIterations(), MIN_ITERATIONS, MAX_ITERATIONS));
        }
        if (Stream.of(password.getSalt(), password.getSaltedPassword())
                .anyMatch(bytes -> bytes.isEmpty() || bytes.size() > MAX_BYTES)) {
            throw new Refusal(
                    Reason.UNACCEPTABLE_CREDENTIAL,
                    "The salt or the salted password is empty or too long. Give each 1 to " + MAX_BYTES + " bytes.");
        }
        byte[] secret = password.getSaltedPassword().toByteArray();
        HashFunction hmac = sha256 ? Hashing.hmacSha256(secret) : Hashing.hmacSha512(secret);
        HashFunction hash = sha256 ? Hashing.sha256() : Hashing.sha512();
        byte[] clientKey = hmac.hashString("Client Key", US_ASCII).asBytes();
        return CredentialRecord.Keys.newBuilder()
                .setIterations(password.getIterations())
                .setSalt(password.getSalt())
                .setStoredKey(ByteString.copyFrom(hash.hashBytes(clientKey).asBytes()))
                .setServerKey(ByteString.copyFrom(
                        hmac.hashString("Server Key", US_ASCII).asBytes()))
                .build();
    }
}
