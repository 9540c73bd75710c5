package io.quorate.examples.kv;

import io.grpc.Status;
import io.quorate.broker.QuorateBroker;
import io.quorate.broker.host.PartitionId;
import io.quorate.examples.kv.proto.Command;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Principal;

/** Who may call the service, by the cluster's own roles and ACLs. Without TLS, anyone may. */
record Access(QuorateBroker broker) {
    void requireFor(Command command) {
        Topic topic =
                broker.image().topic(PartitionId.parse(command.getPartition()).topicId());
        if (topic == null || !broker.isServing()) {
            throw Store.retryLater("This broker does not know that topic yet.");
        }
        Acl.Operation operation = command.hasValue() ? Acl.Operation.WRITE : Acl.Operation.READ;
        require(
                broker.allows(QuorateBroker.caller(), operation, Acl.ResourceType.TOPIC, topic.name()),
                "This needs " + operation + " on the topic.");
    }

    void requireBroker() {
        Principal.Role role = QuorateBroker.caller().getRole();
        require(role == Principal.Role.BROKER || role == Principal.Role.UNCHECKED, "Only brokers replicate.");
    }

    private static void require(boolean allowed, String otherwise) {
        if (!allowed) {
            throw Status.PERMISSION_DENIED.withDescription(otherwise).asRuntimeException();
        }
    }
}
