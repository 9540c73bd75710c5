package io.quorate.jepsen.check;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.Receipt;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** The committed log, which every other check is held against, and the model's state after each of its batches. */
public final class Ledger {
    private record WriteKey(long clientId, long sequence) {}

    private final NavigableMap<Long, Batch> batches = new TreeMap<>();
    private final NavigableMap<Long, State> states = new TreeMap<>(Map.of(-1L, State.EMPTY));
    private final Map<String, Long> tagOffsets = new HashMap<>();
    private final Set<WriteKey> writes = new HashSet<>();
    private State last = State.EMPTY;

    /** Takes a batch from any node, each node's in order. All nodes must have the same, and nothing may apply twice. */
    public void add(Batch batch) {
        if (batch.getBaseOffset() <= last.offset()) {
            Batch first = batches.get(batch.getBaseOffset() + batch.getRecordsCount() - 1);
            verify(batch.equals(first), "Two logs: %s and %s", first, batch);
            return;
        }
        verify(batch.getBaseOffset() == last.offset() + 1, "A gap after offset %s", last.offset());
        last = last.after(batch);
        batches.put(last.offset(), batch);
        states.put(last.offset(), last);
        Receipt receipt = batch.getReceipt();
        verify(
                !batch.hasReceipt() || writes.add(new WriteKey(receipt.getClientId(), receipt.getSequence())),
                "Applied twice: %s",
                batch);
        for (MetadataRecord record : batch.getRecordsList()) {
            ConfigRecord config = record.getConfig();
            verify(
                    !config.getKey().equals(Workload.TAG) || tagOffsets.put(config.getValue(), last.offset()) == null,
                    "Applied twice: %s",
                    batch);
        }
    }

    public State last() {
        return last;
    }

    public State at(long offset) {
        State state = states.get(offset);
        verify(state != null, "Offset %s ends no committed batch", offset);
        return state;
    }

    /** By last offset. */
    public NavigableMap<Long, Batch> batches() {
        return batches;
    }

    public State before(long offset) {
        return states.lowerEntry(offset).getValue();
    }

    Collection<State> from(long offset) {
        return states.tailMap(offset, true).values();
    }

    /** Where each tagged write took effect. */
    Map<String, Long> tagOffsets() {
        return tagOffsets;
    }
}
