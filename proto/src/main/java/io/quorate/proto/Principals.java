package io.quorate.proto;

import io.quorate.proto.api.Principal;

/** Well-known callers. */
public final class Principals {
    /** Anyone at all, where there is no TLS. */
    public static final Principal UNCHECKED =
            Principal.newBuilder().setRole(Principal.Role.UNCHECKED).build();

    private Principals() {}
}
