package io.quorate.raft.state;

import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.PeerMessage;
import io.quorate.proto.raft.Replica;
import java.util.ArrayList;
import java.util.List;

/** Messages to peers. Every one of them implies the sender's promises, so none leaves until those are durable. */
public final class Outbox {
    /** Reached only while the disk hangs. Raft recovers from lost messages. */
    private static final int MAX_HELD = 1024;

    private final Promises promises;
    private final AddressBook addresses;
    private List<PeerMessage> messages = new ArrayList<>();

    public Outbox(Promises promises, AddressBook addresses) {
        this.promises = promises;
        this.addresses = addresses;
    }

    public void send(Replica to, PeerMessage.Builder message) {
        sendTo(addresses.of(to), message.setTo(to));
    }

    public void sendTo(String address, PeerMessage.Builder message) {
        if (address.isEmpty()
                || address.equals(addresses.own())
                || (messages.size() >= MAX_HELD && !promises.areDurable())) {
            return;
        }
        Founding founding = promises.founding();
        if (founding != null) {
            message.setHistory(founding.getHistory());
        }
        messages.add(message.setFrom(promises.self())
                .setFromAddress(addresses.own())
                .setToAddress(address)
                .setTerm(promises.term())
                .build());
    }

    public List<PeerMessage> drain() {
        if (messages.isEmpty() || !promises.areDurable()) {
            return List.of();
        }
        List<PeerMessage> ready = messages;
        messages = new ArrayList<>();
        return ready;
    }
}
