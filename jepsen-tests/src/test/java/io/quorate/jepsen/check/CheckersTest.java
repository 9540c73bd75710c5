package io.quorate.jepsen.check;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.VerifyException;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.ReassignPartition;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.Watch;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteResult;
import io.quorate.proto.log.Batch;
import io.quorate.proto.log.Cause;
import io.quorate.proto.log.ConfigRecord;
import io.quorate.proto.log.MetadataRecord;
import io.quorate.proto.log.PartitionChangeRecord;
import io.quorate.proto.log.PartitionRecord;
import io.quorate.proto.log.RemoveTopicRecord;
import io.quorate.proto.log.TopicRecord;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;

/** Each checker must object to a history with the fault that it is for. */
class CheckersTest {
    private final Ledger ledger = new Ledger();
    private final PartitionLeaders leaders = new PartitionLeaders();
    private final Linearizability calls = new Linearizability(ledger, leaders);
    private final Workload workload = new Workload("c", new SplittableRandom(1));

    private Batch commit(Cause cause, MetadataRecord.Builder record) {
        Batch batch = Batch.newBuilder()
                .setBaseOffset(ledger.last().offset() + 1)
                .setCause(cause)
                .addRecords(record)
                .build();
        ledger.add(batch);
        return batch;
    }

    private Batch commit(ConfigRecord.Builder config) {
        return commit(Cause.CONFIGS_ALTERED, MetadataRecord.newBuilder().setConfig(config));
    }

    private Batch commit(String tag) {
        return commit(config(Workload.TAG).setValue(tag));
    }

    private static ConfigRecord.Builder config(String key) {
        return ConfigRecord.newBuilder().setResource(ConfigResources.CLUSTER).setKey(key);
    }

    /** Topic a, with one partition on broker 1. */
    private void commitTopic() {
        commit(
                Cause.TOPIC_CREATED,
                MetadataRecord.newBuilder().setTopic(TopicRecord.newBuilder().setName("a")));
        commit(
                Cause.TOPIC_CREATED,
                MetadataRecord.newBuilder()
                        .setPartition(PartitionRecord.newBuilder()
                                .setLeader(1)
                                .addReplicas(1)
                                .addIsr(1)));
    }

    private static Request deletion(String topic) {
        return Request.newBuilder()
                .setWrite(Write.newBuilder()
                        .setDeleteTopic(DeleteTopic.newBuilder().setName(topic)))
                .build();
    }

    private void writeTwice() {
        for (String tag : List.of("c-1", "c-2")) {
            Consumer<Reply> outcome = calls.begin(workload.setClusterTag());
            outcome.accept(done(commit(tag).getBaseOffset()));
        }
    }

    private static Reply done(long offset) {
        return Reply.newBuilder()
                .setResult(WriteResult.newBuilder().setOffset(offset))
                .build();
    }

    private static Reply read(long offset, String tag) {
        return Reply.newBuilder()
                .setAnswer(Answer.newBuilder()
                        .setConfigs(Configs.newBuilder().setOffset(offset).putConfigs(Workload.TAG, tag)))
                .build();
    }

    private static Reply failed(Reason reason) {
        return Reply.newBuilder()
                .setFailure(Failure.newBuilder().setReason(reason))
                .build();
    }

    private static void objects(String complaint, Runnable check) {
        assertThatThrownBy(check::run).isInstanceOf(VerifyException.class).hasMessageContaining(complaint);
    }

    @Test
    void aReadMayBeOldOnlyIfItBeganBeforeTheWriteEnded() {
        Consumer<Reply> concurrent = calls.begin(workload.readClusterTag());
        writeTwice();
        concurrent.accept(read(0, "c-1"));

        objects("A stale answer", () -> calls.begin(workload.readClusterTag()).accept(read(0, "c-1")));
        objects("A wrong answer", () -> calls.begin(workload.readClusterTag()).accept(read(1, "c-1")));
    }

    @Test
    void anAcknowledgedWriteMustBeInTheLog() {
        Consumer<Reply> lost = calls.begin(workload.setClusterTag());
        objects("ends no committed batch", () -> lost.accept(done(0)));
        commit("another");
        objects("does not hold", () -> lost.accept(done(0)));
    }

    @Test
    void r4_onlyAWriteOfUnknownOutcomeMayTakeEffectAfterItsFailure() {
        calls.begin(workload.setClusterTag()).accept(failed(Reason.OUTCOME_UNKNOWN));
        commit("c-1");
        calls.finish();

        calls.begin(workload.setClusterTag()).accept(failed(Reason.QUORUM_UNAVAILABLE));
        commit("c-2");
        objects("was refused", calls::finish);
    }

    @Test
    void aReadCannotSeeAWriteThatBeganAfterIt() {
        commit("c-1");
        calls.begin(workload.readClusterTag()).accept(read(0, "c-1"));
        calls.begin(workload.setClusterTag());

        objects("before its write began", calls::finish);
    }

    @Test
    void aRefusalMustHaveBeenTrue() {
        writeTwice();
        Request create = Request.newBuilder()
                .setWrite(Write.newBuilder()
                        .setCreateTopic(CreateTopic.newBuilder().setName("a")))
                .build();

        objects("has not been true", () -> calls.begin(create).accept(failed(Reason.TOPIC_ALREADY_EXISTS)));
    }

    @Test
    void aWriteThatUnsetsAKeyMustLeaveItUnsetAndItsWatchersMustHearOfIt() {
        commit(config(Workload.TRANSIENT).setValue("old"));
        Request.Builder unset = workload.setClusterTag().toBuilder();
        unset.getWriteBuilder().getAlterConfigsBuilder().addEditsBuilder().setKey(Workload.TRANSIENT);
        Consumer<Reply> outcome = calls.begin(unset.build());
        commit("c-1");
        objects("does not hold", () -> outcome.accept(done(1)));

        commit(config(Workload.TRANSIENT));
        var watch = new WatchCheck(ledger, Watch.newBuilder().setAfterOffset(1).build(), 1);
        objects(
                "missed",
                () -> watch.see(ChangeBatch.newBuilder()
                        .setKind(ChangeBatch.Kind.PROGRESS)
                        .setOffset(2)
                        .build()));
    }

    @Test
    void aRefusedDeletionCannotHideBehindAnotherOfUnknownOutcome() {
        commitTopic();
        calls.begin(deletion("b")).accept(failed(Reason.OUTCOME_UNKNOWN));
        calls.begin(deletion("a")).accept(failed(Reason.QUORUM_UNAVAILABLE));
        commit(Cause.TOPIC_DELETED, MetadataRecord.newBuilder().setRemoveTopic(RemoveTopicRecord.getDefaultInstance()));

        objects("was refused", calls::finish);
    }

    @Test
    void aReassignmentMustBeInTheLogIfItIsAcknowledgedAndNotIfItIsRefused() {
        commitTopic();
        var move = ReassignPartition.newBuilder()
                .setTopic("a")
                .setTarget(Replicas.newBuilder().addBrokers(2));
        Request request = Request.newBuilder()
                .setWrite(Write.newBuilder().setReassignPartition(move))
                .build();
        objects("does not hold", () -> calls.begin(request).accept(done(1)));

        calls.begin(request).accept(failed(Reason.BUSY));
        var change = PartitionChangeRecord.newBuilder();
        change.getReplicasBuilder().addIds(2).addIds(1);
        commit(Cause.PARTITION_REASSIGNED, MetadataRecord.newBuilder().setPartitionChange(change));
        objects("was refused", calls::finish);
    }

    @Test
    void theLogIsOneAndHoldsEachWriteOnce() {
        Batch first = commit("c-1");
        ledger.add(first);

        objects("Two logs", () -> ledger.add(first.toBuilder().setTimestampMs(1).build()));
        objects("A gap", () -> ledger.add(first.toBuilder().setBaseOffset(2).build()));
        objects("Applied twice", () -> commit("c-1"));
    }

    @Test
    void aWatchMayNotSkipRepeatOrOvertakeAChange() {
        writeTwice();
        var watch = new WatchCheck(ledger, Watch.newBuilder().setAfterOffset(-1).build(), -1);
        LongFunction<ChangeBatch> changes = offset -> ChangeBatch.newBuilder()
                .setOffset(offset)
                .addAllChanges(Differences.between(ledger.before(offset), ledger.at(offset)))
                .build();

        objects("missed", () -> watch.see(changes.apply(1)));
        objects(
                "in place of",
                () -> watch.see(changes.apply(1).toBuilder().setOffset(0).build()));
        watch.see(changes.apply(0));
        objects("got the changes of", () -> watch.see(changes.apply(0)));
        objects(
                "missed",
                () -> watch.see(ChangeBatch.newBuilder()
                        .setKind(ChangeBatch.Kind.PROGRESS)
                        .setOffset(1)
                        .build()));
    }

    @Test
    void aCacheMayNotMoveBackOrDiffer() {
        writeTwice();
        var cache = new CacheCheck("broker", ledger, leaders);
        cache.see(ledger.at(1).metadata());

        objects(
                ", not ",
                () -> cache.see(ledger.at(1).metadata().toBuilder()
                        .addTopics(TopicInfo.getDefaultInstance())
                        .build()));
        objects("went back", () -> cache.see(ledger.at(0).metadata()));
    }

    @Test
    void aLeaderEpochHasOneLeader() {
        leaders.see("t", 0, 1, 1);
        leaders.see("t", 0, 2, 2);

        objects("both lead", () -> leaders.see("t", 0, 2, 3));
    }
}
