package io.quorate.server.core.calls;

import io.quorate.controller.BrokerKinds;
import io.quorate.controller.Decision;
import io.quorate.controller.KafkaVoters;
import io.quorate.proto.api.Write;
import io.quorate.proto.raft.Replica;
import io.quorate.raft.membership.Roster;
import java.util.HashSet;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One term's care that Kafka's brokers can find and follow every voter. */
final class KafkaRoster {
    private static final Logger LOG = LoggerFactory.getLogger(KafkaRoster.class);

    private final Roster roster;
    private final NodeView view;
    private final Tip tip;
    private final String listenerName;
    private final Set<Replica> warnedOf = new HashSet<>();

    /** The name is empty if this node does not serve Kafka's brokers. */
    KafkaRoster(Roster roster, NodeView view, Tip tip, String listenerName) {
        this.roster = roster;
        this.view = view;
        this.tip = tip;
        this.listenerName = listenerName;
    }

    /** Throws a refusal if the write registers one of Kafka's brokers under a voter's id. */
    void check(Write write) {
        if (write.hasRegisterBroker()) {
            KafkaVoters.requireOwnId(write.getRegisterBroker(), id -> roster.voterWithId(id) != null);
        }
    }

    /** Logs the next change to the brokers' list. It has both sets during a change, so a newcomer is listed early. */
    void update() {
        if (listenerName.isEmpty() && !BrokerKinds.isOfKafka(tip.image())) {
            return;
        }
        SortedMap<Integer, String> addresses = new TreeMap<>();
        for (Replica voter : roster.voters()) {
            String address = view.kafkaAddressOf(voter);
            addresses.merge(voter.getNodeId(), address, (first, second) -> first.isEmpty() ? second : first);
            if (address.isEmpty() && view.isConnected(voter) && warnedOf.add(voter)) {
                LOG.warn(
                        "Kafka's brokers are fenced whenever controller {} leads. Restart it with --kafka-listen",
                        voter.getNodeId());
            }
        }
        Decision.Append step =
                listenerName.isEmpty() ? null : KafkaVoters.nextStep(tip.image(), listenerName, addresses);
        if (step != null) {
            tip.append("", step.cause(), step.records(), null);
        }
    }
}
