package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.protobuf.UnknownFieldSet;
import io.quorate.metadata.AclMatching;
import io.quorate.metadata.Acls;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;
import io.quorate.proto.api.AclsChanged;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RemoveAcls;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.AclRecord;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.RemoveAclRecord;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Adds and removes ACLs, all or none. */
final class AclChanges {
    private static final int FIRST_VERSION_WITH_RANGES = 32;

    private AclChanges() {}

    static Decision add(MetadataImage tip, AddAcls request, RandomGenerator random) {
        requireSome(request.getAclsCount(), "ACLs");
        Set<Acl> added = new LinkedHashSet<>();
        for (Acl acl : request.getAclsList()) {
            String fault = faultOf(acl);
            if (fault != null) {
                throw new Refusal(Reason.INVALID_REQUEST, fault);
            }
            if (BrokerKinds.isOfKafka(tip)) {
                requireEnforceable(acl, KafkaFeature.METADATA.levelIn(tip));
            }
            if (!tip.acls().ids().containsKey(acl)) {
                added.add(known(acl));
            }
        }
        Limits.require(
                "The cluster would have",
                (long) tip.acls().ids().size() + added.size(),
                "ACLs",
                Limits.MAX_ACLS,
                "Remove some, or use prefixes.");
        Records records = new Records();
        for (Acl acl : added) {
            records.add(MetadataRecord.newBuilder()
                    .setAcl(AclRecord.newBuilder()
                            .setId(Uuids.toProto(Uuids.random(random)))
                            .setAcl(acl)));
        }
        return records.decision(Cause.ACLS_ADDED, changed(added));
    }

    static Decision remove(MetadataImage tip, RemoveAcls request) {
        requireSome(request.getFiltersCount(), "ACL filters");
        Map<Acl, UUID> present = tip.acls().ids();
        Map<Acl, UUID> removed = new LinkedHashMap<>();
        List<AclFilter> open = new ArrayList<>();
        for (AclFilter filter : request.getFiltersList()) {
            if (filter.getCovering() || faultOf(filter.getLike()) != null) {
                open.add(filter);
            } else if (present.containsKey(filter.getLike())) {
                removed.put(known(filter.getLike()), present.get(filter.getLike()));
            }
        }
        Limits.requirePerWrite(open.size(), "filters that are not one whole ACL", Limits.MAX_OPEN_FILTERS_PER_WRITE);
        if (!open.isEmpty()) {
            select(present, open, removed);
        }
        Records records = new Records();
        for (UUID id : removed.values()) {
            records.add(MetadataRecord.newBuilder()
                    .setRemoveAcl(RemoveAclRecord.newBuilder().setId(Uuids.toProto(id))));
        }
        return records.decision(Cause.ACLS_REMOVED, changed(removed.keySet()));
    }

    /** Older brokers of Kafka's compare a host as text, so they would ignore a DENY for a range. */
    static void requireEnforceable(Acl acl, int metadataVersion) {
        if (acl.getHost().contains("/") && metadataVersion < FIRST_VERSION_WITH_RANGES) {
            throw new Refusal(
                    Reason.UNSUPPORTED_VERSION,
                    "Kafka's brokers before 4.4 cannot enforce an ACL for the range " + quote(acl.getHost())
                            + ". Use single addresses, or raise metadata.version.");
        }
    }

    private static void select(Map<Acl, UUID> present, List<AclFilter> filters, Map<Acl, UUID> selected) {
        present.forEach((acl, id) -> {
            for (AclFilter filter : filters) {
                if (AclMatching.selects(filter, acl)) {
                    selected.put(acl, id);
                    Limits.require(
                            "The filters select",
                            selected.size(),
                            "or more ACLs",
                            Limits.MAX_ACLS_PER_WRITE,
                            "Narrow them.");
                }
            }
        });
    }

    private static void requireSome(int count, String things) {
        if (count == 0) {
            throw new Refusal(Reason.INVALID_REQUEST, "The write has no " + things + ". Give at least one.");
        }
        Limits.requirePerWrite(count, things, Limits.MAX_ACLS_PER_WRITE);
    }

    /** Why it cannot be stored, or null. A rule that could never match is refused: as a DENY it would be a trap. */
    private static @Nullable String faultOf(Acl acl) {
        if (!isKnown(acl.getResourceTypeValue(), Acl.ResourceType::forNumber)
                || !isKnown(acl.getPatternValue(), Acl.Pattern::forNumber)
                || !isKnown(acl.getOperationValue(), Acl.Operation::forNumber)
                || !isKnown(acl.getPermissionValue(), Acl.Permission::forNumber)) {
            return "An ACL's resource type, pattern, operation or permission is missing or unknown. Give all four.";
        }
        if (!isText(acl.getName())) {
            return quote(acl.getName()) + " is not a resource name. Use 1 to " + Limits.MAX_ACL_TEXT_CHARS
                    + " characters, and no control characters.";
        }
        if (acl.getResourceType() == Acl.ResourceType.CLUSTER && !acl.getName().equals(Acls.CLUSTER_NAME)) {
            return quote(acl.getName()) + " is not the cluster's name in ACLs. Use " + Acls.CLUSTER_NAME + ".";
        }
        if (!isText(acl.getPrincipal()) || !acl.getPrincipal().contains(":")) {
            return quote(acl.getPrincipal()) + " is not a principal. Give a type and a name, such as User:alice, in at "
                    + "most " + Limits.MAX_ACL_TEXT_CHARS + " characters.";
        }
        if (!isText(acl.getHost()) || !AclMatching.isHost(acl.getHost())) {
            return quote(acl.getHost()) + " is not a host. Give *, an IP address or a CIDR range.";
        }
        return null;
    }

    private static boolean isKnown(int number, IntFunction<?> constantFor) {
        return number != 0 && constantFor.apply(number) != null;
    }

    private static boolean isText(String text) {
        return Text.isMadeOf(Text.PRINTABLE, Limits.MAX_ACL_TEXT_CHARS, text);
    }

    /** Fields that this version does not know must not get into the log. */
    private static Acl known(Acl acl) {
        return acl.toBuilder()
                .setUnknownFields(UnknownFieldSet.getDefaultInstance())
                .build();
    }

    private static WriteResult changed(Set<Acl> acls) {
        return WriteResult.newBuilder()
                .setAclsChanged(AclsChanged.newBuilder().addAllAcls(acls))
                .build();
    }
}
