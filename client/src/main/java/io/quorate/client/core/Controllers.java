package io.quorate.client.core;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.transport.Address;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a client knows of its quorum: where the controllers are, which history they keep, and how far it has got. */
public final class Controllers {
    private final List<Address> named;
    private final Set<Address> departed = new HashSet<>();
    private Map<Integer, String> advertised = Map.of();
    private long advertisedVersion;
    private Map<Integer, Address> learned = Map.of();
    private List<Address> all;
    private @Nullable Lineage lineage;
    private long offset = -1;

    /** Takes the addresses to start from and, if it is known, the history to accept until a restore supersedes it. */
    public Controllers(List<Address> named, @Nullable Lineage lineage) {
        checkArgument(!named.isEmpty(), "Give the address of at least one controller.");
        this.named = List.copyOf(named);
        this.all = named.stream().distinct().toList();
        this.lineage = lineage;
    }

    /** The history that was given or that a controller first named, or the latest that was restored from it. */
    public @Nullable History history() {
        return lineage == null ? null : lineage.history();
    }

    /** Whether the status is from before a restore that this client knows of. */
    boolean isSuperseded(NodeStatus status) {
        return lineage != null
                && status.hasHistory()
                && !status.getHistory().equals(lineage.history())
                && lineage.supersedes(Lineage.of(status));
    }

    /** The addresses that were given or, once all of those have left the quorum, any. */
    List<Address> named() {
        return departed.containsAll(named) ? all : named;
    }

    List<Address> all() {
        return all;
    }

    @Nullable
    Address leaderIn(NodeStatus status) {
        return status.hasLeaderId() ? learned.get(status.getLeaderId()) : null;
    }

    /** The highest offset known to be committed. */
    long offset() {
        return offset;
    }

    void sawOffset(long committed) {
        offset = Math.max(offset, committed);
    }

    /** Takes in a controller's status, or returns how it shows the controller to be of another history. */
    @Nullable
    String learn(NodeStatus status) {
        if (!status.hasHistory()) {
            return null;
        }
        if (lineage == null) {
            lineage = Lineage.of(status);
        } else if (!lineage.history().equals(status.getHistory())) {
            Lineage other = Lineage.of(status);
            if (!other.supersedes(lineage)) {
                return lineage.objectionTo(other);
            }
            if (offset >= 0 && status.getOffset() <= offset) {
                return "is at offset %d after a restore, which is not past %d".formatted(status.getOffset(), offset);
            }
            lineage = other;
            advertisedVersion = 0;
        }
        sawOffset(status.getOffset());
        advertisedVersion = Math.max(advertisedVersion, status.getControllersVersion());
        if (status.getControllersVersion() == advertisedVersion && !advertised.equals(status.getControllersMap())) {
            advertised = status.getControllersMap();
            named.stream().filter(learned::containsValue).forEach(departed::add);
            learned = new TreeMap<>(Maps.transformValues(advertised, Address::parse));
            departed.removeIf(learned::containsValue);
            all = Stream.concat(named.stream(), learned.values().stream())
                    .distinct()
                    .toList();
        }
        return null;
    }
}
