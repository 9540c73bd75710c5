package io.quorate.jepsen.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Collections2;
import io.grpc.Status;
import io.quorate.client.core.Calls;
import io.quorate.client.core.ClientContext;
import io.quorate.client.core.Controllers;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.NodeStatus;
import io.quorate.proto.api.QuorumGrpc;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Reply;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteResult;
import io.quorate.transport.Address;
import io.quorate.transport.Endpoint;
import io.quorate.transport.Link;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How long a client waits, in simulated time. */
class PatienceTest {
    private static final int TIMEOUT_MS = 2000;
    private static final Request WRITE = Request.newBuilder()
            .setWrite(Write.newBuilder().setDeleteTopic(DeleteTopic.newBuilder().setName("absent")))
            .build();

    private final SimCluster cluster = new SimCluster(1, 3);
    private final List<Reason> outcomes = new ArrayList<>();

    @Test
    void aLongQueueThatKeepsMovingDoesNotTimeOut() {
        var slow = new SimProcess(cluster.world, "slow");
        cluster.network.listen(
                slow,
                List.of(new Endpoint<>(
                        QuorumGrpc.getPipelineMethod(),
                        Endpoint.EVERY_ROLE,
                        (link, caller) -> answerOneEach(slow, link, TIMEOUT_MS / 2))));
        Calls calls = client(List.of(new Address("slow", 1)));

        IntStream.range(0, 10).forEach(i -> submit(calls));
        cluster.world.runFor(10 * TIMEOUT_MS);

        assertThat(outcomes).hasSize(10).containsOnly(Reason.REASON_UNSPECIFIED);
    }

    @Test
    void aFrozenControllerIsPassedOverWellWithinTheTimeout() {
        cluster.controllers.forEach(SimHost::start);
        Calls calls = client(List.copyOf(
                Collections2.transform(cluster.settings.charter().voters().values(), Address::parse)));
        submit(calls);
        assertThat(cluster.world.runUntil(() -> outcomes.size() == 1, TIMEOUT_MS))
                .isTrue();
        cluster.world.runFor(TIMEOUT_MS);

        cluster.leader().orElseThrow().process.pause();
        submit(calls);
        cluster.world.runFor(TIMEOUT_MS / 2);

        assertThat(outcomes).hasSize(2).containsOnly(Reason.UNKNOWN_TOPIC_OR_PARTITION);
    }

    private Calls client(List<Address> quorum) {
        var context = new ClientContext(
                cluster.network.environmentOf(new SimProcess(cluster.world, "patient")),
                new Controllers(quorum, null),
                TIMEOUT_MS);
        var calls = new Calls(context, false);
        context.clock().start(calls::tick);
        return calls;
    }

    private void submit(Calls calls) {
        calls.submit(WRITE, reply -> outcomes.add(reply.getFailure().getReason()));
    }

    private static Link.Listener<Requests> answerOneEach(SimProcess process, Link<Replies> link, long periodMs) {
        Replies status = Replies.newBuilder()
                .setStatus(NodeStatus.newBuilder().setLeaderId(0).setCurrent(true))
                .build();
        link.send(status);
        return new Link.Listener<>() {
            @Override
            public void onMessage(Requests requests) {
                link.send(status);
                for (Request request : requests.getRequestsList()) {
                    var reply = Reply.newBuilder()
                            .setCallId(request.getCallId())
                            .setResult(WriteResult.getDefaultInstance());
                    process.schedule(
                            request.getCallId() * periodMs,
                            () -> link.send(
                                    Replies.newBuilder().addReplies(reply).build()));
                }
            }

            @Override
            public void onClosed(Status reason) {}
        };
    }
}
