package io.quorate.client.core;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Maps;
import io.quorate.proto.Histories;
import io.quorate.proto.api.History;
import io.quorate.proto.api.NodeStatus;
import io.quorate.transport.Address;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What a client knows of its quorum: where the controllers are, which history they keep, and how far it has got. */
public final class Controllers {
    private final List<Address> named;
    private Map<Integer, String> advertised = Map.of();
    private long advertisedVersion;
    private Map<Integer, Address> learned = Map.of();
    private @Nullable History history;
    private long offset = -1;

    /** Takes the addresses to start from and, if it is known, the only history to accept. */
    public Controllers(List<Address> named, @Nullable History history) {
        checkArgument(!named.isEmpty(), "Give the address of at least one controller.");
        this.named = List.copyOf(named);
        this.history = history;
    }

    /** The history that was given, or else the first that a controller named. */
    public @Nullable History history() {
        return history;
    }

    List<Address> named() {
        return named;
    }

    Set<Address> all() {
        var all = new LinkedHashSet<>(named);
        all.addAll(learned.values());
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
        if (history != null && !history.equals(status.getHistory())) {
            return "belongs to %s, not %s"
                    .formatted(Histories.describe(status.getHistory()), Histories.describe(history));
        }
        history = status.getHistory();
        sawOffset(status.getOffset());
        if (status.getControllersVersion() >= advertisedVersion && !advertised.equals(status.getControllersMap())) {
            advertised = status.getControllersMap();
            advertisedVersion = status.getControllersVersion();
            learned = new TreeMap<>(Maps.transformValues(advertised, Address::parse));
        }
        return null;
    }
}
