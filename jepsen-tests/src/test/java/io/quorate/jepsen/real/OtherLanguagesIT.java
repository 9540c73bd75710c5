package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.collect.Streams;
import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusException;
import io.grpc.StatusRuntimeException;
import io.grpc.health.v1.HealthCheckRequest;
import io.grpc.health.v1.HealthCheckResponse;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServiceResponse;
import io.quorate.client.Route;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AddAcls;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.CreateTopicsRequest;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Replicas;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.Write;
import io.quorate.proto.api.WriteId;
import io.quorate.proto.api.WriteResult;
import io.quorate.transport.Address;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** What a program sees that has only generated stubs, and the address of a follower. */
@Timeout(value = 3, unit = TimeUnit.MINUTES)
class OtherLanguagesIT extends SharedClusterTest {
    private static final Metadata.Key<String> REASON =
            Metadata.Key.of("quorate-reason", Metadata.ASCII_STRING_MARSHALLER);
    private static final Path PYTHON_EXAMPLE = Path.of("../examples/python");
    /** The one that Debian's packages are for. */
    private static final String PYTHON = "/usr/bin/python3";

    private ManagedChannel follower;
    private AdminGrpc.AdminBlockingStub admin;

    @BeforeAll
    void start() {
        // A plain stub does not retry, so a busy machine must not cause an election.
        cluster = new Cluster(directory, 3, "--election-timeout", "3s");
        cluster.startControllers();
        cluster.startBrokers(1);
        Address address = cluster.controllerAddress(cluster.anyFollower());
        follower = Grpc.newChannelBuilderForAddress(address.host(), address.port(), InsecureChannelCredentials.create())
                .build();
        admin = AdminGrpc.newBlockingStub(follower);
    }

    @AfterAll
    void disconnect() {
        follower.shutdownNow();
    }

    @Test
    void healthAndReflectionAnswer() throws InterruptedException, StatusException {
        eventually(() -> assertThat(HealthGrpc.newBlockingStub(follower)
                        .check(HealthCheckRequest.getDefaultInstance())
                        .getStatus())
                .isEqualTo(HealthCheckResponse.ServingStatus.SERVING));

        var reflection = ServerReflectionGrpc.newBlockingV2Stub(follower).serverReflectionInfo();
        reflection.write(
                ServerReflectionRequest.newBuilder().setListServices("").build());
        assertThat(reflection.read().getListServicesResponse().getServiceList())
                .extracting(ServiceResponse::getName)
                .contains("quorate.v1.Admin", "quorate.v1.Quorum");
        reflection.write(ServerReflectionRequest.newBuilder()
                .setFileContainingSymbol("quorate.v1.Admin")
                .build());
        assertThat(reflection.read().getFileDescriptorResponse().getFileDescriptorProtoList())
                .isNotEmpty();
        reflection.halfClose();
    }

    @Test
    void aWriteIsForwardedAndTakesEffectOnceUnderItsId() {
        Write write = create(named("once")).toBuilder().setId(firstId(1)).build();
        WriteResult result = admin.write(write);
        Read read = Read.newBuilder()
                .setDescribeTopics(DescribeTopics.newBuilder().addNames("once"))
                .build();
        assertThat(admin.read(read).getTopicDescriptions().getTopics(0).getId())
                .isEqualTo(result.getTopicCreated().getId());

        changesNothing(() -> assertThat(admin.write(write)).isEqualTo(result));
        isRefused(
                () -> admin.write(write.toBuilder().clearId().build()),
                Status.Code.ALREADY_EXISTS,
                Reason.TOPIC_ALREADY_EXISTS);
    }

    @Test
    void eachOfManyTopicsHasItsOwnResultWhichARepeatGetsToo() {
        CreateTopicsRequest request = CreateTopicsRequest.newBuilder()
                .setFirstId(firstId(2))
                .addTopics(named("first"))
                .addTopics(named("second").setReplicationFactor(9))
                .addTopics(named("third").setPartitions(3))
                .build();
        List<TopicResult> results = createTopics(request);
        assertThat(results)
                .extracting(
                        TopicResult::getName,
                        result -> result.getResult().getTopicCreated().getPartitions(),
                        result -> result.getFailure().getReason())
                .containsExactlyInAnyOrder(
                        tuple("first", 1, Reason.REASON_UNSPECIFIED),
                        tuple("second", 0, Reason.INVALID_REPLICATION_FACTOR),
                        tuple("third", 3, Reason.REASON_UNSPECIFIED));
        changesNothing(() -> assertThat(createTopics(request)).containsExactlyInAnyOrderElementsOf(results));
    }

    @Test
    void badInputGetsAReasonAndARemedyAndChangesNothing() {
        isInvalid(Write.getDefaultInstance(), Reason.INVALID_REQUEST);
        isInvalid(create(named("no spaces")), Reason.INVALID_TOPIC_EXCEPTION);
        isInvalid(create(named("t").setPartitions(-5)), Reason.INVALID_PARTITIONS);
        isInvalid(create(named("t").putConfigs("retention.ms", "soon")), Reason.INVALID_CONFIG);
        isInvalid(create(named("t").addAssignments(Replicas.getDefaultInstance())), Reason.INVALID_REPLICA_ASSIGNMENT);
        isInvalid(
                Write.newBuilder()
                        .setAddAcls(
                                AddAcls.newBuilder().addAcls(Acl.newBuilder().setOperationValue(99)))
                        .build(),
                Reason.INVALID_REQUEST);
        isRefused(() -> admin.read(Read.getDefaultInstance()), Status.Code.INVALID_ARGUMENT, Reason.INVALID_REQUEST);
        Write delete = Write.newBuilder()
                .setDeleteTopic(DeleteTopic.newBuilder().setName("t"))
                .build();
        isRefused(() -> admin.write(delete), Status.Code.NOT_FOUND, Reason.UNKNOWN_TOPIC_OR_PARTITION);
    }

    @Test
    void aRequestPastALimitIsRefused() {
        isInvalid(create(named("t").setPartitions(Integer.MAX_VALUE)), Reason.POLICY_VIOLATION);
        isInvalid(create(named("t").putConfigs("app.large", "x".repeat(3_500_000))), Reason.POLICY_VIOLATION);
        CreateTopicsRequest.Builder many = CreateTopicsRequest.newBuilder();
        IntStream.rangeClosed(0, 100).forEach(n -> many.addTopics(named("t" + n).setPartitions(10_000)));
        isRefused(() -> createTopics(many.build()), Status.Code.INVALID_ARGUMENT, Reason.POLICY_VIOLATION);
    }

    @Test
    void thePythonClientFailsOverAndRoutesAsJavaDoes() {
        String probe = "command -v protoc && command -v grpc_python_plugin && " + PYTHON
                + " -c 'import grpc, google.protobuf'";
        assumeTrue(
                cluster.runProgram("sh", "-c", probe).exitStatus() == 0,
                "Skipped: install python3-grpcio, python3-protobuf, protobuf-compiler and protobuf-compiler-grpc.");
        Path stubs = directory.resolve("stubs");
        cluster.runProgram(PYTHON_EXAMPLE.resolve("generate-stubs").toString(), stubs)
                .succeeds();

        String tour = python(stubs, PYTHON_EXAMPLE.resolve("tour.py"), Ports.next() + "," + cluster.quorum())
                .stdout();
        Route route = Route.of(cluster.view(), "visits", "user-42".getBytes(StandardCharsets.UTF_8));
        assertThat(tour)
                .contains(
                        "Created visits",
                        "user-42: partition %d, led by broker 1 at %s".formatted(route.partition(), route.address()));
        assertThat(python(stubs, "-munittest", "test_client").stderr()).containsPattern("Ran [1-9]\\d* tests");
    }

    private Command python(Path stubs, Object program, String argument) {
        String path = "PYTHONPATH=" + stubs + ":" + PYTHON_EXAMPLE;
        return cluster.runProgram("env", path, "QUORATE_QUORUM=" + cluster.quorum(), PYTHON, "-B", program, argument)
                .succeeds();
    }

    private void isInvalid(Write write, Reason reason) {
        isRefused(() -> admin.write(write), Status.Code.INVALID_ARGUMENT, reason);
    }

    private void isRefused(ThrowingCallable call, Status.Code code, Reason reason) {
        changesNothing(() -> assertThatThrownBy(call).isInstanceOfSatisfying(StatusRuntimeException.class, error -> {
            assertThat(error.getStatus().getDescription())
                    .as("the reason, the cause and the remedy")
                    .matches(reason + ": .+[.] .+[.?]");
            assertThat(error.getTrailers().get(REASON)).isEqualTo(reason.name());
            assertThat(error.getStatus().getCode()).isEqualTo(code);
        }));
    }

    private List<TopicResult> createTopics(CreateTopicsRequest request) {
        return Streams.stream(admin.createTopics(request))
                .flatMap(part -> part.getResultsList().stream())
                .toList();
    }

    private WriteId firstId(long clientId) {
        return WriteId.newBuilder()
                .setClientId(clientId)
                .setAfterOffset(cluster.status().getOffset())
                .build();
    }

    private static CreateTopic.Builder named(String name) {
        return CreateTopic.newBuilder().setName(name);
    }

    private static Write create(CreateTopic.Builder topic) {
        return Write.newBuilder().setCreateTopic(topic).build();
    }
}
