package io.quorate.controller;

import com.google.common.primitives.ImmutableIntArray;
import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replicas;

/** Checks the lists of replicas that users give. */
final class Assignments {
    private Assignments() {}

    /** Distinct, registered brokers, which may be fenced. Only the partition's present ones may be cordoned. */
    static ImmutableIntArray read(MetadataImage tip, Replicas list, ImmutableIntArray present) {
        if (list.getBrokersCount() == 0) {
            throw invalid("A partition's list of brokers is empty. Name at least one.");
        }
        requireFewEnough(list.getBrokersCount());
        ImmutableIntArray brokers = ImmutableIntArray.copyOf(list.getBrokersList());
        for (int i = 0; i < brokers.length(); i++) {
            int id = brokers.get(i);
            Broker broker = tip.broker(id);
            if (broker == null) {
                throw invalid("Broker " + id + " is not registered. List the brokers to see their ids.");
            }
            if (broker.cordoned() && !present.contains(id)) {
                throw invalid("Broker " + id + " is cordoned. Name another, or uncordon it.");
            }
            if (brokers.indexOf(id) < i) {
                throw invalid("Broker " + id + " is named twice for one partition. Name it once.");
            }
        }
        return brokers;
    }

    static void requireFewEnough(int replicas) {
        Limits.require(
                "A partition would have", replicas, "replicas", Limits.MAX_REPLICAS_PER_PARTITION, "Ask for fewer.");
    }

    static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_REPLICA_ASSIGNMENT, message);
    }
}
