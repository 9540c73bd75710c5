package io.quorate.server.core.state;

import static com.google.common.base.Verify.verify;

import io.quorate.server.core.state.Receipts.Logged;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One client's receipts in order of sequence. They come at the end and go from the front, but for a retry's. */
final class ReceiptList {
    private List<Logged> receipts = new ArrayList<>();
    /** Those before this position have been dropped. They are removed in bulk. */
    private int start;

    private long bytes;

    List<Logged> all() {
        return receipts.subList(start, receipts.size());
    }

    long bytes() {
        return bytes;
    }

    @Nullable
    Logged find(long sequence) {
        int position = positionOf(sequence);
        return position < receipts.size() && sequenceAt(position) == sequence ? receipts.get(position) : null;
    }

    void add(Logged logged) {
        long sequence = logged.receipt().getSequence();
        verify(find(sequence) == null, "a write was logged twice, the second time at offset %s", logged.offset());
        receipts.add(positionOf(sequence), logged);
        bytes += logged.bytes();
    }

    void dropBefore(long sequence) {
        while (start < receipts.size() && sequenceAt(start) < sequence) {
            bytes -= receipts.get(start++).bytes();
        }
        if (start > receipts.size() / 2) {
            receipts = new ArrayList<>(all());
            start = 0;
        }
    }

    /** Of the first receipt whose sequence is not lower. */
    private int positionOf(long sequence) {
        int high = receipts.size();
        int low = high > start && sequenceAt(high - 1) < sequence ? high : start;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sequenceAt(middle) < sequence) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private long sequenceAt(int position) {
        return receipts.get(position).receipt().getSequence();
    }
}
