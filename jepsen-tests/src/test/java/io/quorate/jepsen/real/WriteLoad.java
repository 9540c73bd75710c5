package io.quorate.jepsen.real;

import static com.google.common.base.Verify.verify;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.StatusException;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.Messages;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.CommittedBatch;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.FollowRequest;
import io.quorate.proto.api.LogUpdate;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.transport.Address;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Keeps config writes in flight, each with a value of its own, and then audits the log for them. */
final class WriteLoad {
    private static final String KEY = "app.load";
    private static final int IN_FLIGHT = 32;

    private final Cluster cluster;
    private final long startOffset;
    private final AtomicLong issued = new AtomicLong();
    private final Map<String, Long> acknowledged = new ConcurrentHashMap<>();
    private final Queue<Throwable> failures = new ConcurrentLinkedQueue<>();
    private final CountDownLatch idle = new CountDownLatch(IN_FLIGHT);
    private volatile boolean stopping;

    WriteLoad(Cluster cluster) {
        this.cluster = cluster;
        this.startOffset = cluster.status().getOffset();
        IntStream.range(0, IN_FLIGHT).forEach(slot -> write());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void write() {
        if (stopping) {
            idle.countDown();
            return;
        }
        String value = Long.toString(issued.incrementAndGet());
        var edits = AlterConfigs.newBuilder()
                .setResource(ConfigResources.CLUSTER)
                .addEdits(ConfigEdit.newBuilder().setKey(KEY).setValue(value));
        cluster.client.alterConfigs(edits.build()).whenComplete((result, failure) -> {
            if (failure == null) {
                acknowledged.put(value, result.getOffset());
                write();
            } else {
                failures.add(failure);
                idle.countDown();
            }
        });
    }

    /** Waits until writes that had not yet been issued are acknowledged. */
    void awaitProgress() {
        long goal = issued.get() + 10 * IN_FLIGHT;
        Cluster.eventually(() -> assertThat((long) acknowledged.size()).isGreaterThan(goal));
    }

    void stop() {
        stopping = true;
        Uninterruptibles.awaitUninterruptibly(idle);
        assertThat(failures).isEmpty();
    }

    /** Checks that the log holds every write exactly once, at the offset that was acknowledged. */
    void audit() {
        var logged = new HashMap<String, Long>();
        readLog(cluster.status().getOffset(), batch -> {
            ConfigRecord config = batch.getRecords(0).getConfig();
            if (config.getKey().equals(KEY)) {
                verify(logged.put(config.getValue(), batch.getBaseOffset()) == null, "%s was applied twice", config);
            }
        });
        assertThat(Maps.difference(logged, acknowledged).toString()).isEqualTo("equal");
    }

    private void readLog(long throughOffset, Consumer<Batch> reader) {
        Address address = cluster.controllerAddress(cluster.leader());
        ManagedChannel channel = ManagedChannelBuilder.forAddress(address.host(), address.port())
                .usePlaintext()
                .build();
        try {
            var stream = QuorumGrpc.newBlockingV2Stub(channel)
                    .withDeadlineAfter(Cluster.PATIENCE)
                    .follow();
            stream.write(FollowRequest.newBuilder().setAfterOffset(startOffset).build());
            for (long offset = startOffset; offset < throughOffset; ) {
                LogUpdate update = stream.read();
                verify(!update.hasImageChunk(), "the log was trimmed");
                for (CommittedBatch committed : update.getBatchesList()) {
                    Batch batch = Messages.parse(Batch.parser(), committed.getBatch());
                    verify(batch.getBaseOffset() == offset + 1, "a gap after offset %s", offset);
                    offset += batch.getRecordsCount();
                    reader.accept(batch);
                }
            }
        } catch (InterruptedException | StatusException e) {
            throw new AssertionError(e);
        } finally {
            channel.shutdownNow();
        }
    }
}
