package io.quorate.examples.kv;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.quorate.broker.host.PartitionState;
import io.quorate.examples.kv.proto.Command;
import io.quorate.examples.kv.proto.Contents;
import io.quorate.examples.kv.proto.Receipt;
import io.quorate.examples.kv.proto.Update;
import io.quorate.examples.kv.proto.Value;

/** One replica's data. It takes changes only under the leader epoch that the quorum last told it of. */
final class Store {
    private static final int CLOSED = -1;
    private static final int MAX_BYTES = 3 << 20;

    private final Contents.Builder contents;
    private int leaderEpoch = CLOSED;
    private long brokerEpoch;
    private int bytes;

    Store(Contents contents) {
        this.contents = contents.toBuilder();
    }

    static StatusRuntimeException retryLater(String why) {
        return Status.FAILED_PRECONDITION.withDescription(why).asRuntimeException();
    }

    synchronized void enter(PartitionState partition) {
        leaderEpoch = partition.leaderEpoch();
        brokerEpoch = partition.self().brokerEpoch();
        bytes = contents.build().getSerializedSize();
    }

    /** On the leader: makes the next change, which is empty for a get and for a put that was made before. */
    synchronized Contents append(int epoch, Command command) {
        requireEpoch(epoch);
        var change = Contents.newBuilder().setLeaderEpoch(epoch).setVersion(contents.getVersion() + 1);
        if (command.hasValue()
                && command.getSequence() > contents.getLastSequencesOrDefault(command.getClientId(), -1)) {
            requireRoom(command);
            change.putEntries(command.getKey(), command.getValue())
                    .putLastSequences(command.getClientId(), command.getSequence());
        }
        contents.mergeFrom(change.build());
        return change.build();
    }

    /** A follower catches up by one message. The size is counted afresh only when the running total says that it is full. */
    private void requireRoom(Command put) {
        int size = put.getSerializedSize();
        bytes = bytes + size > MAX_BYTES ? contents.build().getSerializedSize() + size : bytes + size;
        if (bytes > MAX_BYTES) {
            throw Status.RESOURCE_EXHAUSTED
                    .withDescription("The partition is full.")
                    .asRuntimeException();
        }
    }

    synchronized Value get(int epoch, String key) {
        requireEpoch(epoch);
        return contents.containsEntries(key)
                ? Value.newBuilder().setValue(contents.getEntriesOrThrow(key)).build()
                : Value.getDefaultInstance();
    }

    synchronized Contents copy(int epoch) {
        requireEpoch(epoch);
        return contents.setLeaderEpoch(epoch).build();
    }

    /** On a follower: takes the leader's next change, or its whole data unless that is an old message that came late. */
    synchronized Receipt accept(Update update) {
        Contents sent = update.getContents();
        requireEpoch(sent.getLeaderEpoch());
        boolean sameLeader = sent.getLeaderEpoch() == contents.getLeaderEpoch();
        boolean applies = update.getWhole()
                ? !sameLeader || sent.getVersion() >= contents.getVersion()
                : sameLeader && sent.getVersion() == contents.getVersion() + 1;
        if (applies) {
            (update.getWhole() ? contents.clear() : contents).mergeFrom(sent);
        }
        return Receipt.newBuilder()
                .setApplied(applies)
                .setBrokerEpoch(brokerEpoch)
                .build();
    }

    /** Takes no more changes, and gives what it holds. */
    synchronized Contents close() {
        leaderEpoch = CLOSED;
        return contents.build();
    }

    /** An older epoch is a deposed leader's. A newer one may come before the news that this replica is to be dropped. */
    private void requireEpoch(int epoch) {
        if (epoch != leaderEpoch) {
            throw retryLater("This replica is at leader epoch %d, not %d.".formatted(leaderEpoch, epoch));
        }
    }
}
