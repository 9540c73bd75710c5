package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ImmutableSet;
import com.google.common.math.DoubleMath;
import com.google.common.net.InetAddresses;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.AlterQuotas;
import io.quorate.proto.api.QuotaEntityPart;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.QuotaRecord;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sets and unsets the quotas of one user, client or address, all or none. */
final class Quotas {
    private static final double FRACTIONAL = Double.POSITIVE_INFINITY;

    // By key, the highest value if that must be whole.
    private static final ImmutableMap<String, Double> OF_CLIENTS = ImmutableMap.of(
            "producer_byte_rate",
            (double) Long.MAX_VALUE,
            "consumer_byte_rate",
            (double) Long.MAX_VALUE,
            "request_percentage",
            FRACTIONAL,
            "controller_mutation_rate",
            FRACTIONAL);
    private static final ImmutableMap<String, Double> OF_ADDRESSES =
            ImmutableMap.of("connection_creation_rate", (double) Integer.MAX_VALUE);

    private static final ImmutableList<String> ADDRESS = ImmutableList.of("ip");
    private static final ImmutableSet<List<String>> ENTITIES =
            ImmutableSet.of(List.of("user"), List.of("client-id"), List.of("client-id", "user"), ADDRESS);

    private Quotas() {}

    static Decision decide(MetadataImage tip, AlterQuotas request) {
        List<QuotaEntityPart> entity = request.getEntityList().stream()
                .map(Quotas::read)
                .sorted(Comparator.comparing(QuotaEntityPart::getType))
                .toList();
        List<String> types = entity.stream().map(QuotaEntityPart::getType).toList();
        if (!ENTITIES.contains(types)) {
            throw invalid("A quota is for a user, a client-id, both, or an ip. Name one of those.");
        }
        Records records = new Records();
        Set<String> named = new HashSet<>();
        for (AlterQuotas.Edit edit : request.getEditsList()) {
            if (!named.add(edit.getKey())) {
                throw invalid("Quota " + quote(edit.getKey()) + " is edited twice. Name it once.");
            }
            if (edit.hasValue()) {
                requireValid(edit, types.equals(ADDRESS) ? OF_ADDRESSES : OF_CLIENTS);
            }
            QuotaRecord.Builder quota =
                    QuotaRecord.newBuilder().addAllEntity(entity).setKey(edit.getKey());
            records.addStanding(
                    tip,
                    MetadataRecord.newBuilder().setQuota(edit.hasValue() ? quota.setValue(edit.getValue()) : quota));
        }
        records.requireRoomForStanding(tip);
        return records.decision(Cause.QUOTAS_ALTERED, WriteResult.getDefaultInstance());
    }

    private static QuotaEntityPart read(QuotaEntityPart part) {
        QuotaEntityPart.Builder known = QuotaEntityPart.newBuilder().setType(part.getType());
        if (!part.hasName()) {
            return known.build();
        }
        if (!Text.isName(part.getName())) {
            throw invalid(Text.whyNoName(part.getName()));
        }
        if (ADDRESS.contains(part.getType())
                && (part.getName().contains("%") || !InetAddresses.isInetAddress(part.getName()))) {
            throw invalid(quote(part.getName()) + " is not an IP address. Give one, and not a host name.");
        }
        return known.setName(part.getName()).build();
    }

    private static void requireValid(AlterQuotas.Edit edit, Map<String, Double> keys) {
        Double highest = keys.get(edit.getKey());
        if (highest == null) {
            throw invalid(quote(edit.getKey()) + " is not a quota of that entity. Use one of "
                    + String.join(", ", keys.keySet()) + ".");
        }
        boolean whole = Double.isFinite(highest);
        double value = edit.getValue();
        if (!(value > 0
                && Double.isFinite(value)
                && value <= highest
                && (!whole || DoubleMath.isMathematicalInteger(value)))) {
            throw invalid(value + " is not a value for " + edit.getKey()
                    + (whole
                            ? ". Use a whole number from 1 to " + highest.longValue() + "."
                            : ". Use a number above 0."));
        }
    }

    private static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_REQUEST, message);
    }
}
