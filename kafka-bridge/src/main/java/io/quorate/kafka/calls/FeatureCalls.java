package io.quorate.kafka.calls;

import io.quorate.controller.KafkaFeature;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.wire.Frame;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.UpdateFeatures;
import io.quorate.proto.api.Write;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.FeatureUpdate.UpgradeType;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.UpdateFeaturesRequest;
import org.apache.kafka.common.requests.UpdateFeaturesResponse;

/** Describes and changes the levels of features. */
public record FeatureCalls(NodeLink node, Principal caller) {
    /** Before this version, a range may not begin at 0. */
    private static final int FIRST_VERSION_WITH_LEVEL_ZERO = 4;

    public ApiVersionsResponseData describe(ApiVersionsRequest request, Collection<ApiKeys> served) {
        if (request.hasUnsupportedRequestVersion()) {
            return request.getErrorResponse(0, Errors.UNSUPPORTED_VERSION.exception())
                    .data();
        }
        MetadataImage image = node.standing().image();
        var response = new ApiVersionsResponseData().setFinalizedFeaturesEpoch(image.offset());
        served.forEach(api -> response.apiKeys()
                .add(new ApiVersionsResponseData.ApiVersion()
                        .setApiKey(api.id)
                        .setMinVersion(Frame.oldestVersionOf(api))
                        .setMaxVersion(api.latestVersion(false))));
        for (KafkaFeature feature : KafkaFeature.values()) {
            if (feature.lowest() > 0 || request.version() >= FIRST_VERSION_WITH_LEVEL_ZERO) {
                response.supportedFeatures()
                        .add(new ApiVersionsResponseData.SupportedFeatureKey()
                                .setName(feature.featureName())
                                .setMinVersion((short) feature.lowest())
                                .setMaxVersion((short) feature.highest()));
            }
            short level = (short) feature.levelIn(image);
            if (level > 0) {
                response.finalizedFeatures()
                        .add(new ApiVersionsResponseData.FinalizedFeatureKey()
                                .setName(feature.featureName())
                                .setMinVersionLevel(level)
                                .setMaxVersionLevel(level));
            }
        }
        return response;
    }

    public CompletableFuture<UpdateFeaturesResponseData> update(UpdateFeaturesRequest request) {
        var updates = UpdateFeatures.newBuilder();
        for (var update : request.featureUpdates()) {
            if (update.upgradeType() == UpgradeType.UNKNOWN) {
                throw Errors.INVALID_UPDATE_VERSION.exception("The type of upgrade is unknown.");
            }
            updates.addUpdatesBuilder()
                    .setName(update.feature())
                    .setLevel(update.versionLevel())
                    .setDowngrade(update.upgradeType() != UpgradeType.UPGRADE);
        }
        return node.write(
                        caller,
                        Write.newBuilder()
                                .setUpdateFeatures(updates)
                                .setDryRun(request.data().validateOnly()))
                .thenApply(outcome -> {
                    Set<String> names = updates.getUpdatesList().stream()
                            .map(UpdateFeatures.Update::getName)
                            .collect(Collectors.toSet());
                    return UpdateFeaturesResponse.createWithErrors(outcome.error(), names, 0)
                            .data();
                });
    }
}
