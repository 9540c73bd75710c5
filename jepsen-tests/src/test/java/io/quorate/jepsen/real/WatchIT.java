package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.quorate.client.ChangeStream;
import io.quorate.client.QuorateException;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class WatchIT extends ClusterTest {
    private static final String KEY = "app.watched";

    private int values;

    @Test
    void w1AWatcherSeesExactlyTheLogThroughThreeKillsAndASnapshotInstall() throws InterruptedException {
        start(3, "--log-retention-size", "1MiB");
        long startOffset = cluster.status().getOffset();
        try (ChangeStream watch = cluster.admin.watch(
                        Watch.newBuilder().setAfterOffset(startOffset).build());
                ChangeStream quiet = cluster.admin.watch(
                        Watch.newBuilder().addTopics("untouched").build())) {
            // Each controller dies once, so one of them is the watcher's and one leads.
            for (int id : cluster.controllerIds()) {
                List<CompletableFuture<String>> writes = write(500, 10);
                cluster.controller(id).close();
                writes.addAll(write(500, 10));
                expect(watch, writes);
                for (int round = 0; round < 20; round++) {
                    expect(watch, write(5, 30_000));
                }
                cluster.startControllers();
                eventually(() -> assertThat(cluster.controller(id).stderr()).contains("by snapshot"));
            }

            long lastOffset = cluster.status().getOffset();
            for (long reached = -1; reached < lastOffset; ) {
                ChangeBatch batch = next(quiet);
                assertThat(batch.getKind()).isEqualTo(ChangeBatch.Kind.PROGRESS);
                reached = batch.getOffset();
            }
        }

        assertThatThrownBy(() -> cluster.admin.watch(
                        Watch.newBuilder().setAfterOffset(startOffset).build()))
                .isInstanceOfSatisfying(
                        QuorateException.class,
                        trimmed -> assertThat(trimmed.reason()).isEqualTo(Reason.OFFSET_OUT_OF_RANGE));
        try (ChangeStream fresh =
                cluster.admin.watch(Watch.newBuilder().setImage(true).build())) {
            ChangeBatch image = next(fresh);
            assertThat(image.getKind()).isEqualTo(ChangeBatch.Kind.IMAGE);
            assertThat(image.getChangesList())
                    .anyMatch(change -> change.getConfig().getKey().equals(KEY));
        }
    }

    @Test
    void g1AWatcherThatStopsReadingHoldsUpNoWriteAndThenMissesNothing() throws InterruptedException {
        start(1);
        try (ChangeStream slow = cluster.admin.watch(Watch.getDefaultInstance())) {
            // Far more than the client's buffer and the stream's window hold together.
            List<CompletableFuture<String>> writes = write(1500, 30_000);
            writes.forEach(CompletableFuture::join);
            expect(slow, writes);
        }
    }

    /** Each future gives what a watcher should see of its write. */
    private List<CompletableFuture<String>> write(int count, int size) {
        var writes = new ArrayList<CompletableFuture<String>>();
        for (int i = 0; i < count; i++) {
            String value = ++values + " " + "x".repeat(size);
            var edit = AlterConfigs.newBuilder()
                    .setResource(ConfigResources.CLUSTER)
                    .addEdits(ConfigEdit.newBuilder().setKey(KEY).setValue(value));
            writes.add(
                    cluster.client.alterConfigs(edit.build()).thenApply(result -> summary(result.getOffset(), value)));
        }
        return writes;
    }

    private static void expect(ChangeStream watch, List<CompletableFuture<String>> writes) throws InterruptedException {
        List<String> written =
                writes.stream().map(CompletableFuture::join).sorted().toList();
        var seen = new ArrayList<String>();
        while (seen.size() < written.size()) {
            next(watch)
                    .getChangesList()
                    .forEach(change -> seen.add(
                            summary(change.getOffset(), change.getConfig().getValue())));
        }
        assertThat(seen).isEqualTo(written);
    }

    private static String summary(long offset, String value) {
        return "%012d: %.8s, %d long".formatted(offset, value, value.length());
    }

    private static ChangeBatch next(ChangeStream watch) throws InterruptedException {
        return watch.next(Cluster.PATIENCE).orElseThrow();
    }
}
