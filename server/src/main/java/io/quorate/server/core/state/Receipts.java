package io.quorate.server.core.state;

import io.quorate.proto.api.WriteId;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ClientReceipts;
import io.quorate.proto.log.Receipt;
import io.quorate.proto.log.ReceiptsChunk;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * The outcomes of recent writes, so that a retry is answered and not run again (thesis §6.3).
 *
 * <p>A client's receipts go when it says that it is done with them. Whole clients go, least recently active first, when
 * the leader logs that the table is too large. Since a write names an offset from before its first attempt, a write that
 * could have been among the forgotten is recognized, and never runs.
 */
public final class Receipts {
    // Rough heap costs, by which the table's size is judged.
    private static final int CLIENT_BYTES = 256;
    private static final long RECEIPT_BYTES = 96;
    private static final int CHUNK_BYTES = 256 << 10;

    /** A receipt, and the last offset of its batch. */
    public record Logged(long offset, Receipt receipt) {
        long bytes() {
            return RECEIPT_BYTES + receipt.getSerializedSize();
        }
    }

    private static final class Client {
        final ReceiptList receipts = new ReceiptList();
        final long forgottenThrough;
        long firstIncomplete;
        long lastOffset;

        Client(long forgottenThrough) {
            this.forgottenThrough = forgottenThrough;
        }

        long bytes() {
            return CLIENT_BYTES + receipts.bytes();
        }
    }

    /** Least recently active first. */
    private final Map<Long, Client> clients = new LinkedHashMap<>();

    private long forgottenThrough = -1;
    private long bytes;

    /** For a restored cluster: any write that was first sent before that offset may have run, and never runs again. */
    public static Receipts forgottenThrough(long offset) {
        var receipts = new Receipts();
        receipts.forgottenThrough = offset;
        return receipts;
    }

    public @Nullable Logged find(WriteId id) {
        Client client = clients.get(id.getClientId());
        return client == null ? null : client.receipts.find(id.getSequence());
    }

    /** Whether a write that {@link #find} does not know may have run all the same. */
    public boolean mayHaveForgotten(WriteId id) {
        Client client = clients.get(id.getClientId());
        return client == null
                ? id.getAfterOffset() < forgottenThrough
                : id.getAfterOffset() < client.forgottenThrough || id.getSequence() < client.firstIncomplete;
    }

    /** If the table is over the limit, the offset to forget through so that a quarter of the limit is free. */
    public OptionalLong excess(long maxBytes) {
        if (bytes <= maxBytes) {
            return OptionalLong.empty();
        }
        long left = bytes;
        long through = forgottenThrough;
        for (Iterator<Client> oldest = clients.values().iterator(); left > maxBytes / 4 * 3; ) {
            Client client = oldest.next();
            left -= client.bytes();
            through = client.lastOffset;
        }
        return OptionalLong.of(through);
    }

    public void replay(Batch batch) {
        if (!batch.hasReceipt()) {
            return;
        }
        Receipt receipt = batch.getReceipt();
        Client client = clients.remove(receipt.getClientId());
        if (client == null) {
            client = new Client(forgottenThrough);
        } else {
            bytes -= client.bytes();
        }
        client.lastOffset = batch.getBaseOffset() + batch.getRecordsCount() - 1;
        client.firstIncomplete = Math.max(client.firstIncomplete, receipt.getFirstIncomplete());
        client.receipts.dropBefore(client.firstIncomplete);
        client.receipts.add(new Logged(client.lastOffset, receipt));
        clients.put(receipt.getClientId(), client);
        bytes += client.bytes();
        if (receipt.hasForgetThrough()) {
            forgetThrough(receipt.getForgetThrough());
        }
    }

    private void forgetThrough(long offset) {
        forgottenThrough = Math.max(forgottenThrough, offset);
        for (Iterator<Client> oldest = clients.values().iterator(); oldest.hasNext(); ) {
            Client client = oldest.next();
            if (client.lastOffset > offset) {
                return;
            }
            bytes -= client.bytes();
            oldest.remove();
        }
    }

    public Receipts copy() {
        var copy = new Receipts();
        toChunks().forEach(copy::load);
        return copy;
    }

    List<ReceiptsChunk> toChunks() {
        var chunks = new ArrayList<ReceiptsChunk.Builder>();
        chunks.add(ReceiptsChunk.newBuilder());
        long chunkBytes = 0;
        for (Map.Entry<Long, Client> entry : clients.entrySet()) {
            Client client = entry.getValue();
            ClientReceipts.Builder encoded = null;
            // A client always has at least its latest receipt.
            for (Logged logged : client.receipts.all()) {
                if (chunkBytes >= CHUNK_BYTES) {
                    chunks.add(ReceiptsChunk.newBuilder());
                    chunkBytes = 0;
                    encoded = null;
                }
                if (encoded == null) {
                    encoded = chunks.getLast()
                            .addClientsBuilder()
                            .setClientId(entry.getKey())
                            .setFirstIncomplete(client.firstIncomplete)
                            .setLastOffset(client.lastOffset)
                            .setForgottenThrough(client.forgottenThrough);
                }
                encoded.addItems(ClientReceipts.Item.newBuilder()
                        .setOffset(logged.offset())
                        .setReceipt(logged.receipt()));
                chunkBytes += logged.bytes();
            }
        }
        return chunks.stream()
                .map(chunk -> chunk.setForgottenThrough(forgottenThrough).build())
                .toList();
    }

    void load(ReceiptsChunk chunk) {
        forgottenThrough = chunk.getForgottenThrough();
        for (ClientReceipts encoded : chunk.getClientsList()) {
            Client client = clients.get(encoded.getClientId());
            if (client == null) {
                client = new Client(encoded.getForgottenThrough());
                clients.put(encoded.getClientId(), client);
            } else {
                bytes -= client.bytes();
            }
            client.firstIncomplete = encoded.getFirstIncomplete();
            client.lastOffset = encoded.getLastOffset();
            for (ClientReceipts.Item item : encoded.getItemsList()) {
                client.receipts.add(new Logged(item.getOffset(), item.getReceipt()));
            }
            bytes += client.bytes();
        }
    }
}
