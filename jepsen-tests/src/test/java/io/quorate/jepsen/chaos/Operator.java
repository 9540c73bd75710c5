package io.quorate.jepsen.chaos;

import static com.google.common.base.Verify.verify;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.quorate.client.BlockingClient;
import io.quorate.client.ChangeStream;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.ChangeQuorum;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.QuorumVerified;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Watch;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Does and asks what an operator would, through the Java client and past the proxy. */
final class Operator implements AutoCloseable {
    private static final Set<Reason> WORTH_A_RETRY = EnumSet.of(
            Reason.QUORUM_UNAVAILABLE,
            Reason.BUSY,
            Reason.OUTCOME_UNKNOWN,
            Reason.NO_LIVE_MAJORITY,
            Reason.VOTER_NOT_READY,
            Reason.VOTER_CATCHING_UP,
            Reason.TRANSFER_FAILED);
    private static final int BALLAST_BYTES = 8 << 10;
    private static final int BALLAST_WRITES = 20;

    private final Fleet fleet;
    private final Witnesses witnesses;
    private final QuorateClient client;
    private final BlockingClient admin;
    private final AtomicLong changes = new AtomicLong();

    Operator(Fleet fleet, Witnesses witnesses) {
        this.fleet = fleet;
        this.witnesses = witnesses;
        this.client = QuorateClient.builder(fleet.addresses())
                .timeout(Duration.ofSeconds(10))
                .build();
        this.admin = client.blocking();
    }

    ClusterMetadata view() {
        return insist("a read", () -> admin.describeCluster(List.of(), Freshness.LINEARIZABLE));
    }

    ChangeBatch firstBatch() {
        return insist("a watch from the beginning", () -> {
            try (ChangeStream changes =
                    admin.watch(Watch.newBuilder().setAfterOffset(-1).build())) {
                ChangeBatch batch = changes.next();
                while (batch.getKind() != ChangeBatch.Kind.CHANGES) {
                    batch = changes.next();
                }
                return batch;
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    /** Waits until every voter has caught up and holds its vote, as the manual says to before a disk is replaced. */
    void awaitVoters() {
        long offset = view().getOffset();
        Patience.until("every voter has caught up", () -> {
            assertThat(fleet.voters())
                    .allMatch(voter -> witnesses.recorderOf(voter).offset() >= offset);
            QuorumStatus status = admin.describeQuorum(Freshness.LINEARIZABLE);
            assertThat(status.getMembersList().stream()
                            .filter(member ->
                                    member.getReachable() && member.getRole() != QuorumStatus.Member.Role.LEARNER)
                            .map(member -> member.getId() + "@" + member.getAddress())
                            .collect(joining(",")))
                    .as(History.oneLine(status))
                    .isEqualTo(fleet.voterList());
        });
    }

    /** Starts and returns new voters, and sees those that leave stop by themselves. */
    List<Node> changeVoters(int newcomers, List<Node> leavers) {
        List<Node> added =
                Stream.generate(fleet::newController).limit(newcomers).toList();
        fleet.start(added);
        added.forEach(witnesses::record);
        leavers.forEach(leaver -> leaver.leaving = true);
        var change = ChangeQuorum.newBuilder();
        added.forEach(node -> change.putAdd(node.id, node.address.toString()));
        leavers.forEach(node -> change.addRemove(node.id));
        // Or a copy that a cut has held back could undo a later change.
        change.setIfVersion(insist(
                        "a dry run",
                        () -> admin.changeQuorum(change.clone().setDryRun(true).build()))
                .getQuorumChanged()
                .getVersion());
        insist("a change of voters", () -> admin.changeQuorum(change.build()));
        changes.incrementAndGet();
        fleet.setVoters(Stream.concat(fleet.voters().stream(), added.stream())
                .filter(node -> !leavers.contains(node))
                .toList());
        for (Node leaver : leavers) {
            leaver.awaitCleanExit();
            witnesses.recorderOf(leaver).retire();
        }
        return added;
    }

    long changesOfVoters() {
        return changes.get();
    }

    /** Tries the candidates until one has become the leader, and returns it. */
    Node transfer(Supplier<Node> candidates) {
        return insist("a transfer", () -> {
            Node next = candidates.get();
            try {
                admin.transferLeadership(next.id);
            } catch (QuorateException e) {
                // It may have been removed meanwhile.
                assertThat(e.reason() == Reason.VOTER_NOT_FOUND && next.leaving).isFalse();
                throw e;
            }
            return next;
        });
    }

    /** Writes more than the controllers retain, so that whoever is away will need a snapshot. */
    void flood() {
        var ballast = ConfigEdit.newBuilder().setKey("app.ballast");
        for (int i = 0; i < BALLAST_WRITES; i++) {
            write(ballast.setValue(Character.toString('a' + i).repeat(BALLAST_BYTES)));
        }
        write(ballast.setValue("light"));
    }

    private void write(ConfigEdit.Builder edit) {
        AlterConfigs edits = AlterConfigs.newBuilder()
                .setResource(ConfigResources.CLUSTER)
                .addEdits(edit)
                .build();
        witnesses.awaitRecorded(
                insist("a large write", () -> admin.alterConfigs(edits)).getOffset());
    }

    /** What {@code quorum verify} does. */
    void verifyDigests() {
        Patience.until("every voter gives its digest", () -> {
            QuorumVerified verified = admin.verifyQuorum().getQuorumVerified();
            verify(verified.getConsistent(), "The digests differ: %s", verified);
            assertThat(verified.getMembersList())
                    .hasSameSizeAs(fleet.voters())
                    .allMatch(member -> member.getVerdict() == QuorumVerified.Member.Verdict.AGREES);
        });
    }

    @CanIgnoreReturnValue
    private static <T> T insist(String what, Supplier<T> call) {
        var result = new AtomicReference<T>();
        Patience.until(what + " succeeds", () -> {
            try {
                result.set(call.get());
            } catch (QuorateException e) {
                verify(WORTH_A_RETRY.contains(e.reason()), "%s was refused: %s", what, e.getMessage());
                throw new AssertionError(e.getMessage(), e);
            }
        });
        return result.get();
    }

    @Override
    public void close() {
        client.close();
    }
}
