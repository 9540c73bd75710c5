package io.quorate.client.core;

import io.quorate.metadata.Uuids;
import io.quorate.proto.Histories;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.Uuid;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A history, with the founding ids of those that restores have replaced by it. */
public record Lineage(History history, List<Uuid> ancestors) {
    public static Lineage of(NodeStatus status) {
        return new Lineage(status.getHistory(), status.getAncestorsList());
    }

    /** A restore moves ahead by one margin for each ancestor, so it is ahead of a history only if it names all of that one's. */
    public boolean supersedes(Lineage other) {
        return isOfSameCluster(other) && other.foundingIds().allMatch(ancestors::contains);
    }

    /** Why whoever follows this history refuses the other, in words that can follow a controller's address. */
    String objectionTo(Lineage other) {
        if (supersedes(other)) {
            return "is from before the restore of " + Histories.describe(history);
        }
        String belongs =
                "belongs to %s, not %s".formatted(Histories.describe(other.history), Histories.describe(history));
        if (!isOfSameCluster(other) || Collections.disjoint(foundingIds().toList(), other.ancestors)) {
            return belongs;
        }
        String missing = foundingIds()
                .filter(id -> !other.ancestors.contains(id))
                .map(id -> Uuids.fromProto(id).toString())
                .collect(Collectors.joining(","));
        return "%s, and was restored without --supersedes %s".formatted(belongs, missing);
    }

    private boolean isOfSameCluster(Lineage other) {
        return history.getClusterId().equals(other.history.getClusterId());
    }

    private Stream<Uuid> foundingIds() {
        return Stream.concat(Stream.of(history.getFoundingId()), ancestors.stream());
    }
}
