package io.quorate.jepsen.real;

import static io.quorate.client.Freshness.LINEARIZABLE;
import static io.quorate.jepsen.real.SecureCluster.acl;
import static io.quorate.jepsen.real.SecureCluster.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.quorate.client.BlockingClient;
import io.quorate.client.BrokerClient;
import io.quorate.client.ChangeStream;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.client.Route;
import io.quorate.client.routing.Destination;
import io.quorate.client.routing.RoutingClient;
import io.quorate.metadata.ConfigResources;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Acl.Operation;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Change;
import io.quorate.proto.api.ChangeBatch;
import io.quorate.proto.api.CheckStop;
import io.quorate.proto.api.ClusterMetadata;
import io.quorate.proto.api.DeleteTopic;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.DescribeTopics;
import io.quorate.proto.api.ListHistory;
import io.quorate.proto.api.ListPartitions;
import io.quorate.proto.api.PartitionList;
import io.quorate.proto.api.Principal.Role;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.api.TopicList;
import io.quorate.proto.api.Watch;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What answers, watches and refusals give away to a caller that has been let in. */
@Timeout(180)
class VisibilityTest {
    private static final String SECRET = "hunter2";

    private static SecureCluster cluster;
    private static Tls tls;
    private static QuorateClient client;
    private static BlockingClient alice;
    private static BrokerClient aliceAtBroker;

    @BeforeAll
    static void start(@TempDir Path directory) {
        cluster = new SecureCluster(directory);
        tls = cluster.issue("alice", Role.USER);
        client = cluster.connect(tls);
        alice = client.blocking();
        aliceAtBroker = BrokerClient.of(cluster.brokerAddress, Cluster.PATIENCE).tls(tls);
    }

    @AfterEach
    void removeAcls() {
        cluster.removeAcls();
    }

    @AfterAll
    static void stop() {
        client.close();
        cluster.close();
    }

    @Test
    void withNoAclListingsAreEmpty() throws Exception {
        assertThat(alice.listTopics(LINEARIZABLE).getTopicsList()).isEmpty();
        assertThat(alice.listPartitions(ListPartitions.getDefaultInstance(), LINEARIZABLE)
                        .getPartitionsList())
                .isEmpty();
        assertThat(views()).allMatch(view -> view.getTopicsCount() == 0 && view.getBrokersCount() == 0);
        assertThat(image()).isEmpty();
    }

    @Test
    void listingsShowWhatTheCallerMayDescribeAndConfigsNeedTheirOwnRight() throws Exception {
        cluster.add(acl("alice", Operation.READ, "*"));
        cluster.add(acl("alice", Operation.DESCRIBE, "pay")
                .setPattern(Acl.Pattern.PREFIXED)
                .setPermission(Acl.Permission.DENY));
        assertThat(alice.listTopics(LINEARIZABLE).getTopicsList())
                .extracting(TopicList.Item::getName)
                .containsExactly("orders");
        assertThat(alice.listPartitions(ListPartitions.getDefaultInstance(), LINEARIZABLE)
                        .getPartitionsList())
                .extracting(PartitionList.Item::getTopic)
                .containsOnly("orders");
        for (ClusterMetadata view : views()) {
            assertThat(view.getTopicsList()).extracting(TopicInfo::getName).containsExactly("orders");
            assertThat(view.getBrokersList()).hasSize(1);
        }
        assertThat(everythingShown())
                .contains("orders", "BROKER_REGISTERED")
                .doesNotContain("payroll", "somebody", "ACL_ADDED");

        cluster.add(acl("alice", Operation.DESCRIBE_CONFIGS, "orders"));
        cluster.add(acl("alice", Operation.DESCRIBE, null));
        assertThat(everythingShown()).contains("somebody", "ACL_ADDED").doesNotContain("payroll");
    }

    @Test
    void historyPlansAndVerdictsShowNoMoreThanReadsDo() {
        cluster.add(acl("alice", Operation.DESCRIBE, "orders"));
        cluster.add(acl("alice", Operation.DESCRIBE, null));
        cluster.admin.alterConfigs(SecureCluster.parse(
                "resource { type: CLUSTER } edits { key: 'app.kept' value: 'somebody' }", AlterConfigs.class));
        ListHistory ofOrders = ListHistory.newBuilder()
                .setSubject(ConfigResources.topic("orders"))
                .build();
        assertThat(alice.listHistory(ofOrders, LINEARIZABLE).getChanges(0).getPrincipal())
                .isEqualTo("User:root");
        assertThat(List.of(
                                alice.listHistory(ofOrders, LINEARIZABLE),
                                alice.listHistory(
                                        ofOrders.toBuilder()
                                                .setSubject(ConfigResources.CLUSTER)
                                                .build(),
                                        LINEARIZABLE),
                                alice.describeTopics(
                                        DescribeTopics.newBuilder()
                                                .addNames("orders")
                                                .setAt(alice.describePlan(LINEARIZABLE)
                                                        .getOffset())
                                                .build(),
                                        LINEARIZABLE),
                                alice.checkStop(
                                        CheckStop.newBuilder().setBrokerId(1).build()))
                        .toString())
                .contains("orders 0 has no other replica", "ACL_ADDED")
                .doesNotContain("payroll", "somebody");
        cluster.admin.alterConfigs(
                SecureCluster.parse("resource { type: CLUSTER } edits { key: 'app.kept' }", AlterConfigs.class));
    }

    @Test
    void aRefusalDoesNotTellWhetherTheTopicExists() {
        cluster.add(acl("alice", Operation.ALL, "orders"));
        List<Consumer<String>> calls = List.of(
                name -> alice.describeTopics(List.of("orders", name), LINEARIZABLE),
                name -> alice.deleteTopic(name),
                name -> aliceAtBroker.describe(List.of(name)));
        calls.forEach(call -> assertRefusedAlike(call, "payroll", "missing"));
        assertRefusedAlike(
                id -> alice.deleteTopic(DeleteTopic.newBuilder().setId(id).build()), idOf("payroll"), "no-such-id");
        assertThat(client.dryRun()
                        .blocking()
                        .deleteTopic(
                                DeleteTopic.newBuilder().setId(idOf("orders")).build())
                        .getOffset())
                .isPositive();
    }

    @Test
    void aRevocationReachesOpenWatches() throws Exception {
        cluster.add(acl("alice", Operation.DESCRIBE_CONFIGS, "*"));
        cluster.add(acl("alice", Operation.DESCRIBE, "*"));
        try (ChangeStream named = alice.watch(parse("topics: 'orders'", Watch.class));
                ChangeStream all = alice.watch(Watch.getDefaultInstance())) {
            long offset = set("type: TOPIC name: 'orders'", "app.note", "before");
            assertThat(changesThrough(named, offset).toString()).contains("before");
            assertThat(changesThrough(all, offset).toString()).contains("before");

            cluster.add(acl("alice", Operation.ALL, "orders").setPermission(Acl.Permission.DENY));
            assertThat(failureOf(() -> changesThrough(named, Long.MAX_VALUE)).reason())
                    .isEqualTo(Reason.TOPIC_AUTHORIZATION_FAILED);
            set("type: TOPIC name: 'orders'", "app.note", "after");
            assertThat(changesThrough(all, set("type: TOPIC name: 'payroll'", "app.note", "still"))
                            .toString())
                    .contains("still")
                    .doesNotContain("after");
        }
    }

    @Test
    void aTopicThatARouterMayNotSeeDoesNotHoldUpItsOthers() {
        cluster.add(acl("alice", Operation.WRITE, "orders"));
        try (var router =
                RoutingClient.builder(List.of(cluster.brokerAddress)).tls(tls).build()) {
            CompletableFuture<Route> hidden =
                    router.call(Destination.key("payroll", new byte[1]), CompletableFuture::completedFuture);
            CompletableFuture<Route> shown =
                    router.call(Destination.key("orders", new byte[1]), CompletableFuture::completedFuture);
            assertThat(shown.join().address()).isEqualTo(cluster.brokerAddress.toString());
            assertThat(hidden).isNotDone();
        }
    }

    @Test
    void aCallerWithoutTlsIsToldSoByControllersAndBrokers() {
        try (QuorateClient plain = cluster.connect(null)) {
            assertThat(List.of(
                            failureOf(() -> plain.blocking().deleteTopic("orders")),
                            failureOf(() -> plain.blocking().watch(Watch.getDefaultInstance())),
                            failureOf(() -> aliceAtBroker.tls(null).describe(List.of()))))
                    .allSatisfy(failure -> {
                        assertThat(failure.reason()).isEqualTo(Reason.AUTHENTICATION_FAILED);
                        assertThat(failure).hasMessageContaining("needs TLS");
                    });
        }
    }

    @Test
    void notEvenAnAdminIsShownASecret() throws Exception {
        BlockingClient admin = cluster.admin;
        var shown = new ArrayList<Object>();
        long before = admin.listTopics(LINEARIZABLE).getOffset();
        for (String resource : List.of("type: CLUSTER", "type: BROKER name: '1'")) {
            shown.add(set(resource, "listener.name.a.ssl.key.password", SECRET));
            shown.add(admin.describeConfigs(
                    parse("effective: true resource { %s }".formatted(resource), DescribeConfigs.class), LINEARIZABLE));
            for (String edit : List.of(
                    "key: 'ssl.key.password' value: '%s' operation: APPEND".formatted(SECRET),
                    "key: 'ssl.key.password' value: '%s'".formatted(SECRET.repeat(10_000)),
                    "key: 'ssl.key.password=%s'".formatted(SECRET),
                    "key: 'ssl.key.password' value: '%s' } edits { key: 'ssl.key.password' value: '%<s!'"
                            .formatted(SECRET))) {
                var edits = parse("resource { %s } edits { %s }".formatted(resource, edit), AlterConfigs.class);
                shown.add(failureOf(() -> admin.alterConfigs(edits)).getMessage());
            }
        }
        shown.add(failureOf(() -> set("type: TOPIC name: 'orders'", "ssl.key.password", SECRET))
                .getMessage());
        try (ChangeStream past =
                        admin.watch(Watch.newBuilder().setAfterOffset(before).build());
                ChangeStream image =
                        admin.watch(Watch.newBuilder().setImage(true).build())) {
            assertThat(List.of(changesThrough(past, before + 2), changesThrough(image, 0)))
                    .allSatisfy(changes ->
                            assertThat(changes.toString()).contains("[hidden]").doesNotContain(SECRET));
        }
        assertThat(shown.toString()).contains("[hidden]").doesNotContain(SECRET);
    }

    private static void assertRefusedAlike(Consumer<String> call, String existing, String missing) {
        QuorateException refusal = failureOf(() -> call.accept(existing));
        assertThat(refusal.reason()).isEqualTo(Reason.TOPIC_AUTHORIZATION_FAILED);
        assertThat(failureOf(() -> call.accept(missing)))
                .hasMessage(refusal.getMessage().replace(existing, missing));
    }

    private static QuorateException failureOf(ThrowingCallable call) {
        return assertThat(catchThrowableOfType(QuorateException.class, call))
                .isNotNull()
                .actual();
    }

    private static String idOf(String topic) {
        return cluster.admin
                .describeTopics(List.of(topic), LINEARIZABLE)
                .getTopics(0)
                .getId();
    }

    private static long set(String resource, String key, String value) {
        String text = "resource { %s } edits { key: '%s' value: '%s' }".formatted(resource, key, value);
        return cluster.admin.alterConfigs(parse(text, AlterConfigs.class)).getOffset();
    }

    private static List<ClusterMetadata> views() {
        return List.of(alice.describeCluster(List.of(), LINEARIZABLE), aliceAtBroker.describe(List.of()));
    }

    private static String everythingShown() throws InterruptedException {
        long offset = alice.listTopics(LINEARIZABLE).getOffset();
        try (ChangeStream past =
                alice.watch(Watch.newBuilder().setAfterOffset(-1).build())) {
            return List.of(views(), alice.describeTopics(List.of("orders"), LINEARIZABLE), image())
                            .toString()
                    + changesThrough(past, offset).stream()
                            .filter(change -> !change.hasAcl())
                            .toList();
        }
    }

    private static List<Change> image() throws InterruptedException {
        try (ChangeStream changes =
                alice.watch(Watch.newBuilder().setImage(true).build())) {
            return changesThrough(changes, 0);
        }
    }

    private static List<Change> changesThrough(ChangeStream stream, long offset) throws InterruptedException {
        var changes = new ArrayList<Change>();
        ChangeBatch batch;
        do {
            batch = stream.next();
            changes.addAll(batch.getChangesList());
        } while (batch.getOffset() < offset);
        return changes;
    }
}
