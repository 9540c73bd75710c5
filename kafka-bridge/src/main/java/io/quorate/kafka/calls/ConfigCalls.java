package io.quorate.kafka.calls;

import com.google.common.collect.Lists;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.node.Outcome;
import io.quorate.kafka.node.Resources;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Write;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Changes and describes configs. */
public record ConfigCalls(NodeLink node, Principal caller) {
    public CompletableFuture<IncrementalAlterConfigsResponseData> alter(IncrementalAlterConfigsRequestData request) {
        var resources = new Named<>(
                request.resources(), resource -> Map.entry(resource.resourceType(), resource.resourceName()));
        return node.writeEach(caller, resources.items(), resource -> {
                    resources.requireOnce(resource, Errors.INVALID_REQUEST);
                    var change = AlterConfigs.newBuilder()
                            .setResource(Resources.of(resource.resourceType(), resource.resourceName()));
                    resource.configs()
                            .forEach(config -> change.addEdits(
                                    edit(config.name(), OpType.forId(config.configOperation()), config.value())));
                    return Write.newBuilder().setAlterConfigs(change).setDryRun(request.validateOnly());
                })
                .thenApply(outcomes -> new IncrementalAlterConfigsResponseData()
                        .setResponses(Lists.transform(
                                outcomes,
                                resource -> new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                                        .setResourceType(resource.getKey().resourceType())
                                        .setResourceName(resource.getKey().resourceName())
                                        .setErrorCode(resource.getValue().code())
                                        .setErrorMessage(resource.getValue().message()))));
    }

    /** The older call, which unsets every key that it does not name. */
    public CompletableFuture<AlterConfigsResponseData> replace(AlterConfigsRequestData request) {
        var resources = new Named<>(
                request.resources(), resource -> Map.entry(resource.resourceType(), resource.resourceName()));
        return node.writeEach(caller, resources.items(), resource -> {
                    resources.requireOnce(resource, Errors.INVALID_REQUEST);
                    var change = AlterConfigs.newBuilder()
                            .setResource(Resources.of(resource.resourceType(), resource.resourceName()))
                            .setUnsetOthers(true);
                    resource.configs()
                            .forEach(config -> change.addEdits(edit(config.name(), OpType.SET, config.value())));
                    return Write.newBuilder().setAlterConfigs(change).setDryRun(request.validateOnly());
                })
                .thenApply(outcomes -> new AlterConfigsResponseData()
                        .setResponses(Lists.transform(
                                outcomes,
                                resource -> new AlterConfigsResponseData.AlterConfigsResourceResponse()
                                        .setResourceType(resource.getKey().resourceType())
                                        .setResourceName(resource.getKey().resourceName())
                                        .setErrorCode(resource.getValue().code())
                                        .setErrorMessage(resource.getValue().message()))));
    }

    private static ConfigEdit.Builder edit(String key, @Nullable OpType operation, @Nullable String value) {
        var edit = ConfigEdit.newBuilder().setKey(key);
        if (operation == OpType.DELETE) {
            return edit;
        }
        if (operation == null || value == null) {
            throw Errors.INVALID_REQUEST.exception(
                    "The edit of " + Refusal.quote(key) + " has no value or an unknown operation.");
        }
        return edit.setOperation(ConfigEdit.Operation.valueOf(operation.name())).setValue(value);
    }

    public CompletableFuture<DescribeConfigsResponseData> describe(DescribeConfigsRequestData request) {
        return node.readEach(
                        caller,
                        request.resources(),
                        resource -> ShownConfig.read(Resources.of(resource.resourceType(), resource.resourceName())))
                .thenApply(outcomes -> new DescribeConfigsResponseData()
                        .setResults(outcomes.stream()
                                .map(resource -> described(resource.getKey(), resource.getValue()))
                                .toList()));
    }

    private static DescribeConfigsResult described(
            DescribeConfigsRequestData.DescribeConfigsResource asked, Outcome outcome) {
        var result = new DescribeConfigsResult()
                .setResourceType(asked.resourceType())
                .setResourceName(asked.resourceName())
                .setErrorCode(outcome.code())
                .setErrorMessage(outcome.message());
        if (!outcome.isDone()) {
            return result;
        }
        Set<String> wanted = asked.configurationKeys() == null ? Set.of() : new HashSet<>(asked.configurationKeys());
        for (ShownConfig config : ShownConfig.in(
                outcome.reply().getAnswer().getConfigs(), Resources.of(asked.resourceType(), asked.resourceName()))) {
            if (wanted.isEmpty() || wanted.contains(config.key())) {
                result.configs()
                        .add(new DescribeConfigsResponseData.DescribeConfigsResourceResult()
                                .setName(config.key())
                                .setValue(config.value())
                                .setConfigSource(config.source())
                                .setIsSensitive(config.value() == null)
                                .setDocumentation(null));
            }
        }
        return result;
    }
}
