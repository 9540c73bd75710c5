package io.quorate.metadata;

import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AclFilter;

/** What one ACL applies to, and which filters select it. */
public final class AclMatching {
    private AclMatching() {}

    /** Whether it is {@code *}, an IP address or a CIDR range. */
    public static boolean isHost(String host) {
        return HostBits.ofRange(host) != null;
    }

    public static boolean selects(AclFilter filter, Acl acl) {
        Acl like = filter.getLike();
        boolean nameAgrees = filter.getCovering()
                ? like.getName().isEmpty() || coversName(acl, like.getName())
                : agrees(like.getPatternValue(), acl.getPatternValue()) && agrees(like.getName(), acl.getName());
        return nameAgrees
                && agrees(like.getResourceTypeValue(), acl.getResourceTypeValue())
                && agrees(like.getPrincipal(), acl.getPrincipal())
                && agrees(like.getHost(), acl.getHost())
                && agrees(like.getOperationValue(), acl.getOperationValue())
                && agrees(like.getPermissionValue(), acl.getPermissionValue());
    }

    private static boolean agrees(int wanted, int actual) {
        return wanted == 0 || wanted == actual;
    }

    private static boolean agrees(String wanted, String actual) {
        return wanted.isEmpty() || wanted.equals(actual);
    }

    static boolean isForEveryName(Acl acl) {
        return acl.getPattern() == Acl.Pattern.LITERAL && acl.getName().equals("*");
    }

    static boolean coversName(Acl acl, String name) {
        return acl.getPattern() == Acl.Pattern.PREFIXED
                ? name.startsWith(acl.getName())
                : name.equals(acl.getName()) || isForEveryName(acl);
    }

    static boolean coversOperation(Acl acl, Acl.Operation operation) {
        return acl.getOperation() == Acl.Operation.ALL
                || acl.getOperation() == operation
                || (acl.getPermission() == Acl.Permission.ALLOW && implies(acl.getOperation(), operation));
    }

    private static boolean implies(Acl.Operation allowed, Acl.Operation other) {
        return switch (allowed) {
            case READ, WRITE, DELETE, ALTER -> other == Acl.Operation.DESCRIBE;
            case ALTER_CONFIGS -> other == Acl.Operation.DESCRIBE_CONFIGS;
            default -> false;
        };
    }
}
