package io.quorate.server.core.peers;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.quorate.proto.peer.Greeting;
import io.quorate.proto.peer.ImageDigest;
import io.quorate.proto.raft.Replica;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What each controller last said of itself, and whether it has a link open to this one. */
public final class Presence {
    private final Map<Replica, Greeting> greetings = new LinkedHashMap<>();
    private final Multiset<Replica> links = HashMultiset.create();
    private Greeting own;
    private long digestedAtMs;

    public Presence(Greeting own) {
        this.own = own;
    }

    public Greeting own() {
        return own;
    }

    /** When this node last took a digest, or else started. */
    public long digestedAtMs() {
        return digestedAtMs;
    }

    public void setOwnDigest(ImageDigest digest, long takenAtMs) {
        digestedAtMs = takenAtMs;
        own = own.toBuilder().setDigest(digest).build();
    }

    /** An empty one if that replica has not been heard from. */
    public Greeting of(Replica replica) {
        return replica.equals(own.getReplica()) ? own : greetings.getOrDefault(replica, Greeting.getDefaultInstance());
    }

    public boolean isConnected(Replica replica) {
        return replica.equals(own.getReplica()) || links.contains(replica);
    }

    /** The highest format level that all of them read. One that is away may return in any version, so it counts as 0. */
    public int commonFormatLevel(Stream<Replica> replicas) {
        return replicas.mapToInt(replica -> isConnected(replica) ? of(replica).getFormatLevel() : 0)
                .reduce(own.getFormatLevel(), Math::min);
    }

    void linkOpened(Replica replica) {
        links.add(replica);
    }

    /** Returns whether that was the replica's last. */
    boolean linkClosed(Replica replica) {
        links.remove(replica);
        return !links.contains(replica);
    }

    void heard(Replica replica, Greeting greeting) {
        greetings.put(replica, greeting);
    }

    void forgetStrangers(List<Replica> voters) {
        greetings.keySet().removeIf(replica -> !links.contains(replica) && !voters.contains(replica));
    }
}
