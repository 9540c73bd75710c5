package io.quorate.metadata.access;

import io.quorate.metadata.Acls;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Acl.Operation;
import io.quorate.proto.api.Acl.ResourceType;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Reason;
import java.util.Locale;

/** What one caller may do, by one image's ACLs. */
public record Rights(Principal principal, Acls acls) {
    /** Whether no ACL applies to the caller. */
    public boolean isUnlimited() {
        return has(Principal.Role.ADMIN);
    }

    /** Without TLS, anyone may take any role. */
    public boolean has(Principal.Role role) {
        return principal.getRole() == role || principal.getRole() == Principal.Role.UNCHECKED;
    }

    /** Brokers are given the whole log, so nothing is hidden from them. */
    boolean seesEverything() {
        return isUnlimited() || has(Principal.Role.BROKER);
    }

    boolean onCluster(Operation operation) {
        return allows(operation, ResourceType.CLUSTER, Acls.CLUSTER_NAME);
    }

    boolean onTopic(Operation operation, String topic) {
        return allows(operation, ResourceType.TOPIC, topic);
    }

    /** A broker's configs are the cluster's to grant. */
    boolean onConfigs(Operation operation, ConfigResource resource) {
        return switch (resource.getType()) {
            case TOPIC -> onTopic(operation, resource.getName());
            case GROUP -> allows(operation, ResourceType.GROUP, resource.getName());
            default -> onCluster(operation);
        };
    }

    public boolean allows(Operation operation, ResourceType type, String name) {
        return isUnlimited()
                || (principal.getRole() != Principal.Role.ROLE_UNSPECIFIED
                        && acls.allows(principal.getName(), principal.getHost(), operation, type, name));
    }

    void requireRole(Principal.Role role) {
        if (!has(role)) {
            throw new Refusal(
                    Reason.CLUSTER_AUTHORIZATION_FAILED,
                    "%s may not make this call. It needs a certificate with the role %s."
                            .formatted(
                                    Refusal.quote(principal.getName()),
                                    role.name().toLowerCase(Locale.ROOT)));
        }
    }

    void requireOnCluster(Operation operation) {
        if (!onCluster(operation)) {
            throw denied(Reason.CLUSTER_AUTHORIZATION_FAILED, operation, "the cluster");
        }
    }

    void requireOnTopic(Operation operation, String topic) {
        if (!onTopic(operation, topic)) {
            throw deniedOnTopic(operation, topic);
        }
    }

    void requireOnConfigs(Operation operation, ConfigResource resource) {
        if (!onConfigs(operation, resource)) {
            throw switch (resource.getType()) {
                case TOPIC -> deniedOnTopic(operation, resource.getName());
                case GROUP ->
                    denied(
                            Reason.GROUP_AUTHORIZATION_FAILED,
                            operation,
                            "the group " + Refusal.quote(resource.getName()));
                default -> denied(Reason.CLUSTER_AUTHORIZATION_FAILED, operation, "the cluster");
            };
        }
    }

    Refusal deniedOnTopic(Operation operation, String nameOrId) {
        return denied(Reason.TOPIC_AUTHORIZATION_FAILED, operation, "the topic " + Refusal.quote(nameOrId));
    }

    private Refusal denied(Reason reason, Operation operation, String resource) {
        return new Refusal(
                reason,
                "%s is not allowed %s on %s. An admin can grant it with `quorate acl add`."
                        .formatted(Refusal.quote(principal.getName()), operation, resource));
    }
}
