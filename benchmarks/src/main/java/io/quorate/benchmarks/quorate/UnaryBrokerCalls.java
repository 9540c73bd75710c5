package io.quorate.benchmarks.quorate;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Iterators;
import io.grpc.ManagedChannel;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.metadata.FormatLevel;
import io.quorate.metadata.Uuids;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.RegisterBroker;
import io.quorate.proto.api.TakeBackup;
import io.quorate.proto.api.Write;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** A broker's calls by plain gRPC, as the Java client has none for them. */
final class UnaryBrokerCalls implements ControlPlane.BrokerCalls {
    private final AdminGrpc.AdminBlockingStub stub;

    UnaryBrokerCalls(ManagedChannel channel) {
        this.stub = AdminGrpc.newBlockingStub(channel);
    }

    @Override
    public long register(int id, String rack) {
        History history = verifyNotNull(Iterators.getLast(stub.readInParts(Read.newBuilder()
                        .setTakeBackup(TakeBackup.getDefaultInstance())
                        .build())))
                .getBackup()
                .getHistory();
        var registration = RegisterBroker.newBuilder()
                .setBrokerId(id)
                .setHistory(history)
                .setIncarnationId(Uuids.toProto(UUID.randomUUID()))
                .setHost("127.0.0.1")
                .setPort(1 + id)
                .setRack(rack)
                .addFeatures(FormatLevel.supported());
        return stub.write(Write.newBuilder().setRegisterBroker(registration).build())
                .getBrokerRegistered()
                .getEpoch();
    }

    @Override
    public boolean heartbeat(int id, long epoch) {
        return send(beat(id, epoch, false), HEARTBEAT_TIMEOUT);
    }

    /**
     * Quorate answers once the intent is logged, and then sweeps the partitions. A broker may not return before that sweep
     * has ended, so a dry run of its return tells when it has.
     */
    @Override
    public void fence(int id, long epoch) throws Exception {
        verify(send(beat(id, epoch, true), Time.PATIENCE), "the broker was not fenced");
        Time.until("the sweep is over", 10, () -> !send(beat(id, epoch, false).setDryRun(true), Time.PATIENCE));
    }

    private static Write.Builder beat(int id, long epoch, boolean wantsFence) {
        return Write.newBuilder()
                .setHeartbeat(Heartbeat.newBuilder()
                        .setBrokerId(id)
                        .setBrokerEpoch(epoch)
                        .setAppliedOffset(Long.MAX_VALUE / 2)
                        .setWantsFence(wantsFence));
    }

    /** Returns whether the broker is fenced. */
    private boolean send(Write.Builder heartbeat, Duration timeout) {
        return stub.withDeadlineAfter(timeout.toMillis(), TimeUnit.MILLISECONDS)
                .write(heartbeat.build())
                .getHeartbeat()
                .getFenced();
    }
}
