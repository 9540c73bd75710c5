package io.quorate.metadata;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.quorate.proto.api.Acl;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Finds the few ACLs that may bear on a call: by principal and type of resource, then by name, then by host. */
final class AclIndex {
    static final AclIndex EMPTY = new AclIndex(PersistentMap.hashed());

    static final String EVERYONE = "User:*";

    private record Subject(String principal, int resourceType) {}

    private final PersistentMap<Subject, PrefixMap<PrefixMap<ImmutableList<Acl>>>> bySubject;

    private AclIndex(PersistentMap<Subject, PrefixMap<PrefixMap<ImmutableList<Acl>>>> bySubject) {
        this.bySubject = bySubject;
    }

    /** Every ACL for this caller and resource, and some literal ones whose names only begin the resource's. */
    List<Acl> candidates(String principal, String hostIp, Acl.ResourceType type, String name) {
        List<Acl> found = new ArrayList<>();
        String host = HostBits.ofClient(hostIp);
        if (host == null) {
            // No DENY could be matched against it, so no ALLOW may be.
            return found;
        }
        for (String each : List.of(principal, EVERYONE)) {
            PrefixMap<PrefixMap<ImmutableList<Acl>>> byName = bySubject.get(new Subject(each, type.getNumber()));
            if (byName != null) {
                byName.forEachPrefixOf(name, byHost -> byHost.forEachPrefixOf(host, found::addAll));
            }
        }
        return found;
    }

    AclIndex plus(Acl acl) {
        return editing(acl, acls -> Iterables.concat(acls, List.of(acl)));
    }

    AclIndex minus(Acl acl) {
        return editing(acl, acls -> Iterables.filter(acls, other -> !other.equals(acl)));
    }

    private AclIndex editing(Acl acl, UnaryOperator<Iterable<Acl>> edit) {
        Subject subject = new Subject(acl.getPrincipal(), acl.getResourceTypeValue());
        String name = AclMatching.isForEveryName(acl) ? "" : acl.getName();
        String host = verifyNotNull(HostBits.ofRange(acl.getHost()), "%s is not a host", acl.getHost());

        PrefixMap<PrefixMap<ImmutableList<Acl>>> byName = bySubject.getOrDefault(subject, PrefixMap.empty());
        PrefixMap<ImmutableList<Acl>> byHost = byName.getOrDefault(name, PrefixMap.empty());
        ImmutableList<Acl> acls = ImmutableList.copyOf(edit.apply(byHost.getOrDefault(host, ImmutableList.of())));

        byHost = byHost.withOrWithout(host, acls.isEmpty() ? null : acls);
        byName = byName.withOrWithout(name, byHost.isEmpty() ? null : byHost);
        return new AclIndex(bySubject.withOrWithout(subject, byName.isEmpty() ? null : byName));
    }
}
