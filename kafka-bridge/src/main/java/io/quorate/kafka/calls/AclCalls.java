package io.quorate.kafka.calls;

import com.google.common.collect.Lists;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.node.Outcome;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.ListAcls;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.RemoveAcls;
import io.quorate.proto.api.Write;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AccessControlEntryFilter;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.DeleteAclsRequest;
import org.apache.kafka.common.requests.DeleteAclsResponse;
import org.apache.kafka.common.requests.DescribeAclsRequest;
import org.apache.kafka.common.requests.DescribeAclsResponse;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourcePatternFilter;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/** Adds, removes and lists ACLs. Their enums have the same numbers on both sides. */
public record AclCalls(NodeLink node, Principal caller) {
    private static final int UNKNOWN = 0;
    private static final int ANY = 1;
    private static final int MATCH = 2;

    public CompletableFuture<CreateAclsResponseData> create(CreateAclsRequestData request) {
        return node.writeEach(
                        caller,
                        request.creations(),
                        acl -> Write.newBuilder()
                                .setAddAcls(AddAcls.newBuilder()
                                        .addAcls(Acl.newBuilder()
                                                .setResourceTypeValue(acl.resourceType())
                                                .setName(acl.resourceName())
                                                .setPatternValue(acl.resourcePatternType())
                                                .setPrincipal(acl.principal())
                                                .setHost(acl.host())
                                                .setOperationValue(acl.operation())
                                                .setPermissionValue(acl.permissionType()))))
                .thenApply(outcomes -> new CreateAclsResponseData()
                        .setResults(Lists.transform(
                                outcomes,
                                acl -> new CreateAclsResponseData.AclCreationResult()
                                        .setErrorCode(acl.getValue().code())
                                        .setErrorMessage(acl.getValue().message()))));
    }

    public CompletableFuture<DeleteAclsResponseData> delete(DeleteAclsRequest request) {
        return node.writeEach(
                        caller,
                        request.filters(),
                        filter -> Write.newBuilder()
                                .setRemoveAcls(RemoveAcls.newBuilder().addFilters(filterOf(filter))))
                .thenApply(outcomes -> new DeleteAclsResponseData()
                        .setFilterResults(outcomes.stream()
                                .map(filter -> removed(filter.getValue()))
                                .toList()));
    }

    private static DeleteAclsResponseData.DeleteAclsFilterResult removed(Outcome outcome) {
        return new DeleteAclsResponseData.DeleteAclsFilterResult()
                .setErrorCode(outcome.code())
                .setErrorMessage(outcome.message())
                .setMatchingAcls(Lists.transform(
                        outcome.reply().getResult().getAclsChanged().getAclsList(),
                        acl -> DeleteAclsResponse.matchingAcl(bindingOf(acl), ApiError.NONE)));
    }

    public CompletableFuture<DescribeAclsResponseData> describe(DescribeAclsRequest request) {
        return node.read(
                        caller,
                        Read.newBuilder().setListAcls(ListAcls.newBuilder().setFilter(filterOf(request.filter()))))
                .thenApply(outcome -> new DescribeAclsResponseData()
                        .setResources(DescribeAclsResponse.aclsResources(Lists.transform(
                                outcome.orThrow().getAnswer().getAclList().getAclsList(), AclCalls::bindingOf))));
    }

    private static AclBinding bindingOf(Acl acl) {
        return new AclBinding(
                new ResourcePattern(
                        ResourceType.fromCode((byte) acl.getResourceTypeValue()),
                        acl.getName(),
                        PatternType.fromCode((byte) acl.getPatternValue())),
                new AccessControlEntry(
                        acl.getPrincipal(),
                        acl.getHost(),
                        AclOperation.fromCode((byte) acl.getOperationValue()),
                        AclPermissionType.fromCode((byte) acl.getPermissionValue())));
    }

    private static AclFilter.Builder filterOf(AclBindingFilter filter) {
        ResourcePatternFilter resource = filter.patternFilter();
        AccessControlEntryFilter entry = filter.entryFilter();
        boolean covering = resource.patternType().code() == MATCH;
        return AclFilter.newBuilder()
                .setCovering(covering)
                .setLike(Acl.newBuilder()
                        .setResourceTypeValue(wanted(resource.resourceType().code()))
                        .setName(wanted(resource.name()))
                        .setPatternValue(
                                covering ? 0 : wanted(resource.patternType().code()))
                        .setPrincipal(wanted(entry.principal()))
                        .setHost(wanted(entry.host()))
                        .setOperationValue(wanted(entry.operation().code()))
                        .setPermissionValue(wanted(entry.permissionType().code())));
    }

    private static int wanted(byte code) {
        if (code == UNKNOWN) {
            throw Errors.INVALID_REQUEST.exception("The filter has a value that is unknown.");
        }
        return code == ANY ? 0 : code;
    }

    /** Our empty text selects everything and Kafka's nothing, so that becomes a text that no ACL can have. */
    private static String wanted(@Nullable String text) {
        return text == null ? "" : text.isEmpty() ? "\0" : text;
    }
}
