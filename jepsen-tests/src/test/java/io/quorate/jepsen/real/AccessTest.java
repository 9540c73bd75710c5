package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.SecureCluster.acl;
import static io.quorate.jepsen.real.SecureCluster.parse;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Predicates;
import com.google.common.reflect.ClassPath;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Empty;
import com.google.protobuf.Message;
import io.grpc.InsecureChannelCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.ServiceDescriptor;
import io.grpc.Status;
import io.grpc.TlsChannelCredentials;
import io.grpc.health.v1.HealthGrpc;
import io.grpc.reflection.v1.ServerReflectionGrpc;
import io.grpc.reflection.v1.ServerReflectionRequest;
import io.grpc.reflection.v1.ServerReflectionResponse;
import io.grpc.reflection.v1.ServiceResponse;
import io.quorate.jepsen.real.Caller.Outcome;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.BrokerMetadataGrpc;
import io.quorate.proto.api.CreateTopicsRequest;
import io.quorate.proto.api.MetadataRequest;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.Principal.Role;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.Replies;
import io.quorate.proto.api.Request;
import io.quorate.proto.api.Requests;
import io.quorate.proto.api.WatchRequest;
import io.quorate.proto.api.WatchUpdate;
import io.quorate.proto.api.Write;
import io.quorate.transport.Address;
import io.quorate.transport.grpc.GrpcTls;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every RPC and every kind of request, by every kind of caller, against the tables in docs/security.md. */
@Timeout(180)
class AccessTest {
    /** At least one of each kind. None changes anything, so the tests can share a cluster. */
    private static final List<Request> REQUESTS = Stream.of(
                    "write { dry_run: true create_topic { name: 'orders' } }",
                    "write { dry_run: true delete_topic { name: 'orders' } }",
                    "write { dry_run: true add_partitions { topic: 'orders' total: 9 } }",
                    "write { dry_run: true alter_configs { resource { type: TOPIC name: 'orders' } } }",
                    "write { dry_run: true alter_configs { resource { type: BROKER name: '1' } } }",
                    "write { dry_run: true alter_configs { resource { type: CLUSTER } } }",
                    "write { dry_run: true register_broker { broker_id: 7 } }",
                    "write { dry_run: true heartbeat { broker_id: 7 } }",
                    "write { dry_run: true alter_isr { broker_id: 7 } }",
                    "write { dry_run: true reassign_partition { topic: 'orders' cancel: true } }",
                    "write { dry_run: true elect_leaders { topic: 'orders' } }",
                    "write { dry_run: true unregister_broker { broker_id: 7 } }",
                    "write { dry_run: true allocate_producer_ids { broker_id: 7 } }",
                    "write { dry_run: true assign_directories { broker_id: 7 } }",
                    "write { dry_run: true alter_quotas {} }",
                    "write { dry_run: true alter_credential {} }",
                    "write { dry_run: true update_features {} }",
                    "write { dry_run: true add_acls {} }",
                    "write { dry_run: true remove_acls {} }",
                    "write { dry_run: true cordon_broker { broker_id: 7 } }",
                    "write { dry_run: true protect_topic { topic: 'orders' } }",
                    "write { dry_run: true start_plan {} }",
                    "write { dry_run: true cancel_plan {} }",
                    "read { preview_plan {} }",
                    "read { describe_plan {} }",
                    "read { check_stop { broker_id: 1 } }",
                    "read { check_stop { controller_id: 1 } }",
                    "read { list_history { subject { type: TOPIC name: 'orders' } } }",
                    "read { list_history { subject { type: CLUSTER } } }",
                    "read { list_topics {} }",
                    "read { describe_topics { names: 'orders' } }",
                    "read { describe_cluster { topics: 'orders' } }",
                    "read { list_partitions { topic: 'orders' } }",
                    "read { describe_configs { resource { type: TOPIC name: 'orders' } } }",
                    "read { describe_configs { resource { type: BROKER name: '1' } } }",
                    "read { describe_configs { resource { type: CLUSTER } } }",
                    "read { list_brokers {} }",
                    "read { list_acls {} }",
                    "read { describe_quorum {} }",
                    "read { take_backup {} }",
                    "await_brokers { offset: 1 }",
                    "transfer { node_id: 7 }",
                    "change_quorum { dry_run: true remove: 7 }",
                    "verify_quorum {}")
            .map(text -> parse(text, Request.class))
            .toList();

    private static final Map<String, MethodDescriptor<?, ?>> RPCS = new TreeMap<>();
    private static final Map<Role, Caller> CALLERS = new EnumMap<>(Role.class);
    private static final Predicate<Message> ANY = Predicates.alwaysTrue();

    @TempDir
    static Path directory;

    private static SecureCluster cluster;

    @BeforeAll
    static void start() throws Exception {
        var services = new ArrayList<>(
                List.of(HealthGrpc.getServiceDescriptor(), ServerReflectionGrpc.getServiceDescriptor()));
        for (var type : ClassPath.from(AccessTest.class.getClassLoader()).getTopLevelClassesRecursive("io.quorate")) {
            if (type.getSimpleName().endsWith("Grpc")) {
                services.add((ServiceDescriptor)
                        type.load().getMethod("getServiceDescriptor").invoke(null));
            }
        }
        services.forEach(service -> service.getMethods()
                .forEach(method -> RPCS.put(method.getFullMethodName().replaceFirst(".*\\.", ""), method)));
        cluster = new SecureCluster(directory);
        for (Role role : List.of(Role.CONTROLLER, Role.BROKER, Role.ADMIN, Role.USER)) {
            cluster.issue(nameOf(role), role);
            CALLERS.put(role, callerWith(cluster.certs.resolve(nameOf(role))));
        }
    }

    @AfterEach
    void removeAcls() {
        cluster.removeAcls();
    }

    @AfterAll
    static void stop() {
        CALLERS.values().forEach(Caller::close);
        cluster.close();
    }

    @Test
    void everyRpcAndEveryKindOfRequestHasARuleAndIsTried() {
        assertThat(AccessRules.BY_RPC.keySet()).containsExactlyElementsOf(RPCS.keySet());
        List<String> kinds = Stream.of(
                        oneof(Request.getDefaultInstance()),
                        oneof(Write.getDefaultInstance()),
                        oneof(Read.getDefaultInstance()))
                .flatMap(oneof -> oneof.getFields().stream())
                .map(FieldDescriptor::getName)
                .filter(name -> !name.equals("write") && !name.equals("read"))
                .toList();
        assertThat(AccessRules.BY_REQUEST.keySet()).hasSameElementsAs(kinds);
        assertThat(REQUESTS.stream().map(AccessTest::kindOf)).hasSameElementsAs(kinds);
        assertThat(REQUESTS.stream()
                        .flatMap(request -> frontsFor(request).keySet().stream())
                        .map(RPCS::get))
                .hasSameElementsAs(rpcsOpenTo("Whoever may make").map(RPCS::get).toList());
        assertThat(rpcsOpenTo("Whoever may describe")).containsExactly("BrokerMetadata/Describe", "Quorum/Watch");
        assertThat(AccessRules.BY_RPC.values())
                .allMatch(rule -> rule.matches("(Whoever may (make|describe)|The role|Any trusted certificate).*"));

        var list = ServerReflectionRequest.newBuilder().setListServices("").build();
        var served = (ServerReflectionResponse) CALLERS.get(Role.USER)
                .call(cluster.leader(), ServerReflectionGrpc.getServerReflectionInfoMethod(), list, ANY)
                .message();
        assertThat(served.getListServicesResponse().getServiceList().stream().map(ServiceResponse::getName))
                .isNotEmpty()
                .isSubsetOf(RPCS.values().stream()
                        .map(MethodDescriptor::getServiceName)
                        .toList());
    }

    static Stream<String> rpcs() {
        return RPCS.keySet().stream();
    }

    @ParameterizedTest
    @MethodSource("rpcs")
    void aCallerWithNoCertificateOrAnotherCasGetsNoAnswer(String rpc) throws IOException {
        Path other = directory.resolve("other");
        String role = AccessRules.roleIn(AccessRules.BY_RPC.get(rpc));
        Role fit = role == null ? Role.ADMIN : Role.valueOf(role.toUpperCase(Locale.ROOT));
        CertificateAuthority.openOrCreate(other).issue(CertificateRequest.of(nameOf(fit), fit), other.resolve("own"));
        Path trusted = cluster.certs.resolve("ca.crt");
        Files.write(other.resolve("own/ca.crt"), Files.readAllBytes(trusted), APPEND);
        // gRPC's own key manager would keep back a certificate from a CA that the server does not ask for.
        Role server = rpc.startsWith("Broker") ? Role.BROKER : Role.CONTROLLER;
        try (var plain = new Caller(InsecureChannelCredentials.create());
                var anonymous = new Caller(TlsChannelCredentials.newBuilder()
                        .trustManager(trusted.toFile())
                        .build());
                var stranger = new Caller(GrpcTls.toServer(server, Tls.fromDirectory(other.resolve("own"))))) {
            for (Caller caller : List.of(plain, anonymous, stranger)) {
                Outcome outcome = open(caller, rpc);
                assertThat(outcome.message()).isNull();
                // A status with a cause arose in the client, and so the call reached no service.
                assertThat(outcome.status().getCause()).as("%s", outcome).isNotNull();
            }
        }
        Outcome control = open(CALLERS.get(fit), rpc);
        assertThat(control.status().getCause()).isNull();
        assertThat(control.isDenied()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"CONTROLLER", "BROKER", "ADMIN", "USER"})
    void anRpcForOneRoleRefusesAllOthersWhateverTheirAcls(Role role) {
        cluster.add(acl(nameOf(role), Acl.Operation.ALL, null));
        rpcsOpenTo("The role").forEach(rpc -> {
            boolean fit = nameOf(role).equals(AccessRules.roleIn(AccessRules.BY_RPC.get(rpc)));
            Outcome outcome = open(CALLERS.get(role), rpc);
            assertThat(outcome.reason()).as(rpc).isEqualTo(fit ? "" : "CLUSTER_AUTHORIZATION_FAILED");
            assertThat(outcome.status().getCode()).isEqualTo(fit ? Status.Code.OK : Status.Code.PERMISSION_DENIED);
        });
        rpcsOpenTo("Any trusted certificate")
                .forEach(rpc -> assertThat(open(CALLERS.get(role), rpc).message())
                        .as(rpc)
                        .isNotNull());
    }

    @ParameterizedTest
    @EnumSource(names = {"CONTROLLER", "BROKER", "ADMIN", "USER"})
    void withNoAclARoleMayMakeJustItsOwnRequestsOnEveryFrontOfLeaderAndFollower(Role role) {
        for (Address node : List.of(cluster.leader(), cluster.follower())) {
            for (Request request : REQUESTS) {
                frontsFor(request)
                        .forEach((rpc, message) -> assertThat(mayCall(role, node, rpc, message))
                                .as("%s on %s", request, rpc)
                                .isEqualTo(roleAllows(role, request)));
            }
            assertThat(mayWatchAndAskTheBroker(role, node)).containsOnly(role == Role.ADMIN || role == Role.BROKER);
        }
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"OPERATION_UNSPECIFIED", "UNRECOGNIZED"})
    void eachAclGrantsWhatThePageSaysAndNoMore(Acl.Operation operation) {
        Address follower = cluster.follower();
        for (String topic : new String[] {"orders", "payroll", null}) {
            Acl.Builder acl = acl("user", operation, topic);
            cluster.removeAcls();
            cluster.add(acl);
            for (Request request : REQUESTS) {
                boolean aboutTopic = request.toString().contains("orders");
                assertThat(mayCall(Role.USER, follower, "Quorum/Pipeline", batchOf(request)))
                        .as("%s with %s", request, acl)
                        .isEqualTo(AccessRules.allows(ruleFor(request), acl.build(), aboutTopic));
            }
            assertThat(mayWatchAndAskTheBroker(Role.USER, follower))
                    .containsOnly(AccessRules.allows(AccessRules.BY_REQUEST.get("describe_topics"), acl.build(), true));
        }
    }

    @Test
    void onlyAControllerThatForwardsMaySayWhoseRequestItIs() {
        Principal admin = parse("name: 'User:admin' role: ADMIN", Principal.class);
        Principal user = parse("name: 'User:user' role: USER", Principal.class);
        for (Request request : REQUESTS) {
            Requests asAdmin =
                    batchOf(request.toBuilder().setForwardedFor(admin).build());
            Requests asUser = batchOf(request.toBuilder().setForwardedFor(user).build());
            for (Address node : List.of(cluster.leader(), cluster.follower())) {
                for (Role role : List.of(Role.USER, Role.BROKER, Role.CONTROLLER)) {
                    assertThat(mayCall(role, node, "Quorum/Pipeline", asAdmin))
                            .as("%s by a %s", request, role)
                            .isEqualTo(roleAllows(role, request));
                }
            }
            assertThat(mayCall(Role.CONTROLLER, cluster.leader(), "Peer/Forward", asAdmin))
                    .isEqualTo(roleAllows(Role.ADMIN, request));
            assertThat(mayCall(Role.CONTROLLER, cluster.leader(), "Peer/Forward", asUser))
                    .isEqualTo(roleAllows(Role.USER, request));
        }
    }

    @Test
    void anAclForOneHostHoldsThroughAFollower() {
        Requests create = batchOf(REQUESTS.get(0));
        cluster.add(acl("user", Acl.Operation.CREATE, "orders").setHost("192.0.2.0/24"));
        assertThat(mayCall(Role.USER, cluster.follower(), "Quorum/Pipeline", create))
                .isFalse();
        cluster.add(acl("user", Acl.Operation.CREATE, "orders").setHost("127.0.0.1"));
        assertThat(mayCall(Role.USER, cluster.follower(), "Quorum/Pipeline", create))
                .isTrue();
    }

    private static boolean roleAllows(Role role, Request request) {
        String needed = AccessRules.roleIn(ruleFor(request));
        if (needed != null) {
            return needed.equals(nameOf(role));
        }
        return role == Role.ADMIN
                || ruleFor(request).equals("Nothing")
                || (role == Role.BROKER && (request.hasRead() || request.hasAwaitBrokers()));
    }

    private static List<Boolean> mayWatchAndAskTheBroker(Role role, Address node) {
        var watch = parse("watch { image: true topics: 'orders' }", WatchRequest.class);
        var describe = parse("topics: 'orders'", MetadataRequest.class);
        return List.of(
                mayCall(role, node, "Quorum/Watch", watch),
                mayCall(role, cluster.brokerAddress, "BrokerMetadata/Describe", describe));
    }

    /** Whether the call gets past the check of access, whatever then becomes of it. */
    private static boolean mayCall(Role role, Address node, String rpc, Message request) {
        Outcome outcome = CALLERS.get(role).call(node, RPCS.get(rpc), request, AccessTest::isMoreThanAGreeting);
        assertThat(outcome.message() != null || !outcome.reason().isEmpty())
                .as("%s", outcome)
                .isTrue();
        assertThat(outcome.reason()).isNotIn("QUORUM_UNAVAILABLE", "BUSY", "OUTCOME_UNKNOWN");
        return !outcome.isDenied();
    }

    private static boolean isMoreThanAGreeting(Message message) {
        if (message instanceof WatchUpdate update) {
            return update.hasFailure()
                    || update.getBatchesList().stream().anyMatch(batch -> batch.getChangesCount() > 0);
        }
        return !(message instanceof Replies replies) || replies.getRepliesCount() > 0;
    }

    /** The message for each RPC that can carry the request. */
    private static Map<String, Message> frontsFor(Request request) {
        var fronts = new TreeMap<String, Message>(Map.of("Quorum/Pipeline", batchOf(request)));
        var inner = (Message) request.getField(request.getOneofFieldDescriptor(oneof(request)));
        for (var method : AdminGrpc.getServiceDescriptor().getMethods()) {
            var marshaller = (MethodDescriptor.ReflectableMarshaller<?>) method.getRequestMarshaller();
            if (marshaller.getMessageClass().isInstance(inner)) {
                fronts.put("Admin/" + method.getBareMethodName(), inner);
            }
        }
        if (request.getWrite().hasCreateTopic()) {
            fronts.put(
                    "Admin/CreateTopics",
                    CreateTopicsRequest.newBuilder()
                            .addTopics(request.getWrite().getCreateTopic())
                            .setDryRun(true)
                            .build());
        }
        return fronts;
    }

    private static Outcome open(Caller caller, String rpc) {
        MethodDescriptor<?, ?> method = RPCS.get(rpc);
        boolean onBroker = BrokerMetadataGrpc.SERVICE_NAME.equals(method.getServiceName());
        return caller.call(
                onBroker ? cluster.brokerAddress : cluster.leader(), method, Empty.getDefaultInstance(), ANY);
    }

    private static Stream<String> rpcsOpenTo(String rule) {
        return rpcs().filter(rpc -> AccessRules.BY_RPC.getOrDefault(rpc, "").startsWith(rule));
    }

    private static Requests batchOf(Request request) {
        return Requests.newBuilder().addRequests(request).build();
    }

    private static String ruleFor(Request request) {
        return AccessRules.BY_REQUEST.get(kindOf(request));
    }

    private static String kindOf(Request request) {
        Message holder = request.hasWrite() ? request.getWrite() : request.hasRead() ? request.getRead() : request;
        return holder.getOneofFieldDescriptor(oneof(holder)).getName();
    }

    private static OneofDescriptor oneof(Message message) {
        return message.getDescriptorForType().getOneofs().stream()
                .filter(oneof -> List.of("call", "change", "query").contains(oneof.getName()))
                .findFirst()
                .orElseThrow();
    }

    private static String nameOf(Role role) {
        return role.name().toLowerCase(Locale.ROOT);
    }

    private static Caller callerWith(Path tls) throws IOException {
        return new Caller(TlsChannelCredentials.newBuilder()
                .keyManager(
                        tls.resolve("tls.crt").toFile(), tls.resolve("tls.key").toFile())
                .trustManager(tls.resolve("ca.crt").toFile())
                .build());
    }
}
