package io.quorate.metadata;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import io.quorate.proto.api.Acl;
import java.util.Comparator;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** An image's rules of access. */
public final class Acls {
    /** The name of the one resource of type {@code CLUSTER}. */
    public static final String CLUSTER_NAME = "kafka-cluster";

    private static final Comparator<Acl> ORDER = Comparator.comparingInt(Acl::getResourceTypeValue)
            .thenComparing(Acl::getName)
            .thenComparingInt(Acl::getPatternValue)
            .thenComparing(Acl::getPrincipal)
            .thenComparing(Acl::getHost)
            .thenComparingInt(Acl::getOperationValue)
            .thenComparingInt(Acl::getPermissionValue);

    static final Acls EMPTY =
            new Acls(PersistentMap.sorted(ORDER), PersistentMap.hashed(), AclIndex.EMPTY, PersistentMap.hashed());

    private final PersistentMap<Acl, UUID> ids;
    private final PersistentMap<UUID, Acl> byId;
    private final AclIndex index;
    private final PersistentMap<String, Integer> grantsByPrincipal;

    private Acls(
            PersistentMap<Acl, UUID> ids,
            PersistentMap<UUID, Acl> byId,
            AclIndex index,
            PersistentMap<String, Integer> grantsByPrincipal) {
        this.grantsByPrincipal = grantsByPrincipal;
        this.ids = ids;
        this.byId = byId;
        this.index = index;
    }

    /**
     * Whether some ACL allows this and none denies it. The cost does not grow with the number of ACLs.
     *
     * @param hostIp an IP address; anything else is matched only by ACLs for every host
     */
    public boolean allows(
            String principal, String hostIp, Acl.Operation operation, Acl.ResourceType type, String name) {
        boolean allowed = false;
        for (Acl acl : index.candidates(principal, hostIp, type, name)) {
            if (AclMatching.coversName(acl, name) && AclMatching.coversOperation(acl, operation)) {
                if (acl.getPermission() != Acl.Permission.ALLOW) {
                    return false;
                }
                allowed = true;
            }
        }
        return allowed;
    }

    /** Whether any ACL allows the principal anything. */
    public boolean allowsAnything(String principal) {
        return grantsByPrincipal.containsKey(principal) || grantsByPrincipal.containsKey(AclIndex.EVERYONE);
    }

    /** A quick test that no ACL has changed between two images. It can be false for equal ones. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSameAs(@Nullable Acls other) {
        return this == other;
    }

    /** Every ACL with the id of its record, ordered by resource and then by principal. */
    public Map<Acl, UUID> ids() {
        return ids;
    }

    @Nullable
    Acl withId(UUID id) {
        return byId.get(id);
    }

    Acls plus(UUID id, Acl acl) {
        verify(!byId.containsKey(id) && !ids.containsKey(acl), "ACL %s is there already", id);
        return new Acls(ids.with(acl, id), byId.with(id, acl), index.plus(acl), countingGrant(acl, 1));
    }

    Acls minus(UUID id) {
        Acl acl = verifyNotNull(byId.get(id), "no ACL with id %s", id);
        return new Acls(ids.without(acl), byId.without(id), index.minus(acl), countingGrant(acl, -1));
    }

    private PersistentMap<String, Integer> countingGrant(Acl acl, int change) {
        int count = grantsByPrincipal.getOrDefault(acl.getPrincipal(), 0)
                + (acl.getPermission() == Acl.Permission.ALLOW ? change : 0);
        return grantsByPrincipal.withOrWithout(acl.getPrincipal(), count == 0 ? null : count);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Acls that && byId.equals(that.byId);
    }

    @Override
    public int hashCode() {
        return byId.size();
    }
}
