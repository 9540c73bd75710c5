package io.quorate.kafka.calls;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.quorate.kafka.node.NodeLink;
import io.quorate.proto.api.AlterCredential;
import io.quorate.proto.api.AlterQuotas;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.QuotaEntityPart;
import io.quorate.proto.api.Write;
import java.util.HashSet;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsResponseData;
import org.apache.kafka.common.protocol.Errors;

/** The quotas and SCRAM credentials of brokers' clients. */
public record UserCalls(NodeLink node, Principal caller) {
    public CompletableFuture<AlterClientQuotasResponseData> alterQuotas(AlterClientQuotasRequestData request) {
        var entries = new Named<>(request.entries(), entry -> new HashSet<>(entry.entity()));
        return node.writeEach(caller, entries.items(), entry -> {
                    entries.requireOnce(entry, Errors.INVALID_REQUEST);
                    return Write.newBuilder().setAlterQuotas(quotas(entry)).setDryRun(request.validateOnly());
                })
                .thenApply(outcomes -> new AlterClientQuotasResponseData()
                        .setEntries(outcomes.stream()
                                .map(entry -> new AlterClientQuotasResponseData.EntryData()
                                        .setErrorCode(entry.getValue().code())
                                        .setErrorMessage(entry.getValue().message())
                                        .setEntity(Lists.transform(
                                                entry.getKey().entity(),
                                                part -> new AlterClientQuotasResponseData.EntityData()
                                                        .setEntityType(part.entityType())
                                                        .setEntityName(part.entityName()))))
                                .toList()));
    }

    private static AlterQuotas.Builder quotas(AlterClientQuotasRequestData.EntryData entry) {
        var quotas = AlterQuotas.newBuilder();
        for (var part : entry.entity()) {
            QuotaEntityPart.Builder named = quotas.addEntityBuilder().setType(part.entityType());
            Optional.ofNullable(part.entityName()).ifPresent(named::setName);
        }
        for (var operation : entry.ops()) {
            AlterQuotas.Edit.Builder edit = quotas.addEditsBuilder().setKey(operation.key());
            if (!operation.remove()) {
                edit.setValue(operation.value());
            }
        }
        return quotas;
    }

    public CompletableFuture<AlterUserScramCredentialsResponseData> alterCredentials(
            AlterUserScramCredentialsRequestData request) {
        Iterable<AlterCredential> deletions = Lists.transform(
                request.deletions(),
                deletion -> AlterCredential.newBuilder()
                        .setUser(deletion.name())
                        .setMechanism(deletion.mechanism())
                        .build());
        Iterable<AlterCredential> passwords = Lists.transform(
                request.upsertions(),
                set -> AlterCredential.newBuilder()
                        .setUser(set.name())
                        .setMechanism(set.mechanism())
                        .setPassword(AlterCredential.Password.newBuilder()
                                .setIterations(set.iterations())
                                .setSalt(ByteString.copyFrom(set.salt()))
                                .setSaltedPassword(ByteString.copyFrom(set.saltedPassword())))
                        .build());
        var changes = new Named<>(Iterables.concat(deletions, passwords), AlterCredential::getUser);
        return node.writeEach(caller, changes.items(), change -> {
                    changes.requireOnce(change, Errors.DUPLICATE_RESOURCE);
                    return Write.newBuilder().setAlterCredential(change);
                })
                .thenApply(outcomes -> new AlterUserScramCredentialsResponseData()
                        .setResults(Lists.transform(
                                outcomes,
                                change -> new AlterUserScramCredentialsResponseData.AlterUserScramCredentialsResult()
                                        .setUser(change.getKey().getUser())
                                        .setErrorCode(change.getValue().code())
                                        .setErrorMessage(change.getValue().message()))));
    }
}
