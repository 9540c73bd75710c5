package io.quorate.controller;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.KafkaVotersRecord;
import io.quorate.proto.log.MetadataRecord;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Keeps the log's list of where Kafka's brokers reach the controllers in step with the quorum. */
public final class KafkaVoters {
    private KafkaVoters() {}

    /**
     * The next step toward that list, or null. Kafka expects one voter to come or go at a time.
     *
     * @param voters each voter's address for Kafka by id, which is empty if it is not known and should stay as it is
     */
    public static Decision.@Nullable Append nextStep(
            MetadataImage tip, String listenerName, Map<Integer, String> voters) {
        Records records = new Records();
        if (KafkaFeature.KRAFT.levelIn(tip) == 0) {
            records.add(Features.recordFor(KafkaFeature.KRAFT.featureName(), 1));
            return records.append(Cause.KAFKA_VOTERS_CHANGED);
        }
        KafkaVotersRecord present = tip.standing().kafkaVoters();
        var next = KafkaVotersRecord.newBuilder().setListenerName(listenerName);
        step(addressesIn(present), Maps.filterValues(voters, address -> !address.isEmpty()), voters.keySet())
                .forEach((id, address) -> next.addVotersBuilder().setId(id).setAddress(address));
        if (next.getVotersCount() == 0 || next.build().equals(present)) {
            return null;
        }
        records.add(MetadataRecord.newBuilder().setKafkaVoters(next));
        return records.append(Cause.KAFKA_VOTERS_CHANGED);
    }

    private static SortedMap<Integer, String> step(
            SortedMap<Integer, String> listed, Map<Integer, String> known, Set<Integer> voters) {
        if (listed.isEmpty()) {
            return new TreeMap<>(known);
        }
        listed.replaceAll(known::getOrDefault);
        Integer added = Iterables.getFirst(Sets.difference(known.keySet(), listed.keySet()), null);
        Integer removed = Iterables.getFirst(Sets.difference(listed.keySet(), voters), null);
        if (added != null) {
            listed.put(added, verifyNotNull(known.get(added)));
        } else if (removed != null) {
            listed.remove(removed);
        }
        return listed;
    }

    private static SortedMap<Integer, String> addressesIn(KafkaVotersRecord record) {
        SortedMap<Integer, String> addresses = new TreeMap<>();
        record.getVotersList().forEach(voter -> addresses.put(voter.getId(), voter.getAddress()));
        return addresses;
    }

    /**
     * Checks that a broker that registers does not have a voter's id, if it is Kafka's. It would die once that voter led.
     *
     * @throws Refusal if it does
     */
    public static void requireOwnId(RegisterBroker request, IntPredicate isVoter) {
        if (request.getListenersCount() > 0 && isVoter.test(request.getBrokerId())) {
            throw new Refusal(
                    Reason.INVALID_REGISTRATION,
                    "A controller has the id " + request.getBrokerId()
                            + ", and Kafka keeps one set of ids. Give the broker another node.id.");
        }
    }

    /**
     * Checks that Kafka's brokers, if the cluster has them, could follow that controller as their leader.
     *
     * @throws Refusal if not
     */
    public static void requireFit(MetadataImage tip, int nodeId, boolean listensForKafka) {
        if (BrokerKinds.isOfKafka(tip) && !listensForKafka) {
            throw new Refusal(
                    Reason.VOTER_NOT_READY,
                    "Kafka's brokers could not reach controller " + nodeId + ". Start it with --kafka-listen.");
        }
        if (BrokerKinds.isOfKafka(tip) && tip.broker(nodeId) != null) {
            throw new Refusal(
                    Reason.DUPLICATE_VOTER,
                    "A broker has the id " + nodeId + ", and Kafka keeps one set of ids. Give the controller another.");
        }
    }

    /**
     * Where Kafka's brokers would reach those voters, or nothing if the cluster has no such brokers.
     *
     * @param voters as for {@link #nextStep}
     * @throws Refusal if no address stays, as a broker looks for a new leader only at those in its config
     */
    public static List<String> addressesAfterChange(MetadataImage tip, Map<Integer, String> voters) {
        SortedMap<Integer, String> listed = addressesIn(tip.standing().kafkaVoters());
        if (!BrokerKinds.isOfKafka(tip) || listed.isEmpty()) {
            return List.of();
        }
        List<String> after = voters.entrySet().stream()
                .map(voter -> voter.getValue().isEmpty() ? listed.getOrDefault(voter.getKey(), "") : voter.getValue())
                .filter(address -> !address.isEmpty())
                .toList();
        if (Collections.disjoint(after, listed.values())) {
            throw new Refusal(
                    Reason.INVALID_REQUEST,
                    "Kafka's brokers would know none of the voters. Keep one, give the brokers the new addresses, and then remove it.");
        }
        return after;
    }
}
