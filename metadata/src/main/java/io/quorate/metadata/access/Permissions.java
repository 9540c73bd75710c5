package io.quorate.metadata.access;

import com.google.common.collect.ImmutableSet;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Topic;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.Acl.Operation;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Write;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * What each call needs. The switches name every case, so a new kind of call does not compile until it has a rule.
 * A caller is refused before it can learn whether a topic exists.
 */
public final class Permissions {
    /** Kafka's brokers create these for themselves. */
    private static final ImmutableSet<String> INTERNAL_TOPICS =
            ImmutableSet.of("__consumer_offsets", "__transaction_state", "__share_group_state");

    private Permissions() {}

    /**
     * Checks a call against the image that it is to be decided on or read from.
     *
     * @throws io.quorate.metadata.Refusal if the caller may not make it
     */
    public static void require(Principal caller, Request request, MetadataImage image) {
        var rights = new Rights(caller, image.acls());
        if (caller.getRole() != Principal.Role.UNCHECKED) {
            ruleFor(request, image).accept(rights);
        }
    }

    private static Consumer<Rights> ruleFor(Request request, MetadataImage image) {
        return switch (request.getCallCase()) {
            case WRITE -> ruleFor(request.getWrite(), image);
            case READ -> ruleFor(request.getRead());
            case TRANSFER, CHANGE_QUORUM, VERIFY_QUORUM -> onCluster(Operation.ALTER);
            case AWAIT_BROKERS -> Permissions::requireAnyAcl;
            case CALL_NOT_SET -> role(Principal.Role.ADMIN);
        };
    }

    private static Consumer<Rights> ruleFor(Write write, MetadataImage image) {
        return switch (write.getChangeCase()) {
            case REGISTER_BROKER, HEARTBEAT, ALTER_ISR, ALLOCATE_PRODUCER_IDS, ASSIGN_DIRECTORIES ->
                role(Principal.Role.BROKER);
            case CREATE_TOPIC ->
                rights -> requireCreation(rights, write.getCreateTopic().getName());
            case DELETE_TOPIC -> rights -> requireDeletion(rights, write.getDeleteTopic(), image);
            case ADD_PARTITIONS ->
                rights -> rights.requireOnTopic(
                        Operation.ALTER, write.getAddPartitions().getTopic());
            case ALTER_CONFIGS ->
                rights -> rights.requireOnConfigs(
                        Operation.ALTER_CONFIGS, write.getAlterConfigs().getResource());
            case REASSIGN_PARTITION,
                    ELECT_LEADERS,
                    UNREGISTER_BROKER,
                    ADD_ACLS,
                    REMOVE_ACLS,
                    CORDON_BROKER,
                    START_PLAN,
                    CANCEL_PLAN,
                    ALTER_CREDENTIAL,
                    UPDATE_FEATURES -> onCluster(Operation.ALTER);
            case PROTECT_TOPIC ->
                rights -> rights.requireOnTopic(
                        Operation.ALTER, write.getProtectTopic().getTopic());
            case ALTER_QUOTAS -> onCluster(Operation.ALTER_CONFIGS);
            case CHANGE_NOT_SET -> role(Principal.Role.ADMIN);
        };
    }

    private static Consumer<Rights> ruleFor(Read read) {
        return switch (read.getQueryCase()) {
            case LIST_TOPICS -> toDescribe(List.of());
            case DESCRIBE_TOPICS -> toDescribe(read.getDescribeTopics().getNamesList());
            case DESCRIBE_CLUSTER -> toDescribe(read.getDescribeCluster().getTopicsList());
            case LIST_PARTITIONS -> {
                String topic = read.getListPartitions().getTopic();
                yield toDescribe(topic.isEmpty() ? List.of() : List.of(topic));
            }
            case DESCRIBE_CONFIGS ->
                toSee(rights -> rights.requireOnConfigs(
                        Operation.DESCRIBE_CONFIGS, read.getDescribeConfigs().getResource()));
            case LIST_HISTORY -> {
                ConfigResource subject = read.getListHistory().getSubject();
                yield subject.getType() == ConfigResource.Type.TOPIC
                        ? toDescribe(List.of(subject.getName()))
                        : toSee(onCluster(Operation.DESCRIBE));
            }
            case PREVIEW_PLAN -> toSee(onCluster(Operation.ALTER));
            case DESCRIBE_PLAN, CHECK_STOP, LIST_BROKERS, LIST_ACLS, DESCRIBE_QUORUM ->
                toSee(onCluster(Operation.DESCRIBE));
            case TAKE_BACKUP, QUERY_NOT_SET -> role(Principal.Role.ADMIN);
        };
    }

    /**
     * Checks a read or a watch of these topics or, if none is named, of all that the caller may describe.
     *
     * @throws io.quorate.metadata.Refusal if the caller may not make it
     */
    public static void requireDescribe(Principal caller, List<String> topics, MetadataImage image) {
        toDescribe(topics).accept(new Rights(caller, image.acls()));
    }

    private static Consumer<Rights> toDescribe(List<String> topics) {
        return toSee(rights -> topics.forEach(topic -> rights.requireOnTopic(Operation.DESCRIBE, topic)));
    }

    private static Consumer<Rights> toSee(Consumer<Rights> rule) {
        return rights -> {
            if (!rights.seesEverything()) {
                rule.accept(rights);
            }
        };
    }

    private static Consumer<Rights> role(Principal.Role role) {
        return rights -> rights.requireRole(role);
    }

    private static Consumer<Rights> onCluster(Operation operation) {
        return rights -> rights.requireOnCluster(operation);
    }

    private static Consumer<Rights> onClusterOrTopic(Operation operation, String topic) {
        return rights -> {
            if (!rights.onCluster(operation)) {
                rights.requireOnTopic(operation, topic);
            }
        };
    }

    private static void requireCreation(Rights rights, String topic) {
        if (!rights.has(Principal.Role.BROKER) || !INTERNAL_TOPICS.contains(topic)) {
            onClusterOrTopic(Operation.CREATE, topic).accept(rights);
        }
    }

    private static void requireDeletion(Rights rights, DeleteTopic deletion, MetadataImage image) {
        if (!deletion.hasId()) {
            onClusterOrTopic(Operation.DELETE, deletion.getName()).accept(rights);
            return;
        }
        UUID id = Uuids.parse(deletion.getId());
        Topic topic = id == null ? null : image.topic(id);
        if (!rights.onCluster(Operation.DELETE) && (topic == null || !rights.onTopic(Operation.DELETE, topic.name()))) {
            throw rights.deniedOnTopic(Operation.DELETE, deletion.getId());
        }
    }

    /** Whoever may write anything may wait for brokers to apply it. */
    private static void requireAnyAcl(Rights rights) {
        if (!rights.seesEverything()
                && !rights.acls().allowsAnything(rights.principal().getName())) {
            rights.requireOnCluster(Operation.DESCRIBE);
        }
    }
}
