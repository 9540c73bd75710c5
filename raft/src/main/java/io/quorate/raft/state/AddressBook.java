package io.quorate.raft.state;

import io.quorate.proto.raft.Replica;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where to send to a replica. What it says of itself comes before what the membership says, which may be out of date
 * here: a node that missed a change could otherwise not answer the leader that is to tell it.
 */
public final class AddressBook {
    private static final int MAX_HEARD = 64;

    private final Replica self;
    private final String own;
    private final Voters voters;

    /** Oldest first. */
    private final Map<Replica, String> heard = new LinkedHashMap<>();

    public AddressBook(Replica self, String own, Voters voters) {
        this.self = self;
        this.own = own;
        this.voters = voters;
    }

    public String own() {
        return own;
    }

    public void heard(Replica replica, String address) {
        if (heard.put(replica, address) == null && heard.size() > MAX_HEARD) {
            heard.remove(heard.keySet().iterator().next());
        }
    }

    /** Empty if there is no telling. */
    public String of(Replica replica) {
        String address = heard.get(replica);
        if (address != null) {
            return address;
        }
        return replica.equals(self) ? own : voters.addressOf(replica);
    }
}
