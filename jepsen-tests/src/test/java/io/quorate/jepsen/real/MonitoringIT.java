package io.quorate.jepsen.real;

import static io.quorate.jepsen.real.Cluster.eventually;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.collect.Sets;
import io.quorate.client.QuorateException;
import io.quorate.metadata.Acls;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.Principal.Role;
import io.quorate.transport.Address;
import io.quorate.transport.tls.CertificateAuthority;
import io.quorate.transport.tls.CertificateRequest;
import io.quorate.transport.tls.Tls;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Probes, metrics and logs of one cluster with TLS, which the tests break further and further. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MonitoringIT extends SharedClusterTest {
    private static final Map<Integer, Address> CONTROLLERS = Map.of(1, Ports.next(), 2, Ports.next(), 3, Ports.next());
    private static final Address BROKER = Ports.next();

    /** It has {@code --public-metrics}, and is killed. */
    private static final Address OPEN_BROKER = Ports.next();

    private CertificateAuthority authority;
    private HttpClient admin;
    private HttpClient anonymous;

    @BeforeAll
    void start() throws Exception {
        authority = CertificateAuthority.openOrCreate(directory.resolve("certs"));
        Tls adminTls = Tls.fromDirectory(issue("admin", Role.ADMIN));
        Path controllerTls = issue("controller", Role.CONTROLLER);
        Path brokerTls = issue("broker", Role.BROKER);
        admin = https(adminTls.sslContext());
        anonymous = https(withNoCertificate());
        // A long election timeout, so that a busy machine causes no election for the logs to tell of.
        cluster = new Cluster(directory, 3, client -> client.tls(adminTls), "--election-timeout", "2s");
        cluster.controllerExtras = id -> List.of("--tls-dir", controllerTls, "--http", CONTROLLERS.get(id));
        cluster.brokerExtras = id -> id == 1
                ? List.of("--tls-dir", brokerTls, "--http", BROKER)
                : List.of("--tls-dir", brokerTls, "--http", OPEN_BROKER, "--public-metrics");
        cluster.startControllers();
        cluster.startBroker(1);
        cluster.startBroker(2);
        for (Address node : everyNode()) {
            eventually(() -> assertThat(readiness(node)).isEqualTo("200 ok\n"));
        }
        // A broker that was up long before its quorum has one more line to log, when its cache is first current.
        for (Address broker : List.of(BROKER, OPEN_BROKER)) {
            eventually(() ->
                    assertThat(scrape(broker).get("quorate_cache_age_seconds")).isLessThan(2));
        }
        cluster.admin.createTopic(topic("mirrored", 4, 2));
        cluster.admin.awaitBrokers(
                cluster.admin.createTopic(topic("lone", 2, 1)).getOffset());
    }

    @Test
    @Order(1)
    void underLoadMetricsMoveAndNothingIsLogged() throws Exception {
        List<String> logs = logs();
        int leader = cluster.leader();
        int follower = cluster.anyFollower();
        Scrape before = scrape(leader);

        var load = new WriteLoad(cluster);
        for (Address node : everyNode()) {
            load.awaitProgress();
            assertThat(readiness(node)).isEqualTo("200 ok\n");
            assertThat(scrape(node).get("quorate_responsive")).isOne();
        }
        assertThatThrownBy(() -> cluster.admin.createTopic(topic("lone", 1, 1))).isInstanceOf(QuorateException.class);
        load.stop();
        load.audit();

        long offset = cluster.status().getOffset();
        for (Address node : everyNode()) {
            eventually(() -> assertThat(scrape(node).get("quorate_offset")).isGreaterThanOrEqualTo((double) offset));
        }
        Scrape after = scrape(leader);
        for (String series : List.of(
                "quorate_offset",
                "quorate_commit_duration_seconds_count",
                "quorate_commit_duration_seconds_sum",
                "quorate_sync_duration_seconds_count",
                "quorate_sync_duration_seconds_sum",
                "process_cpu_seconds_total")) {
            assertThat(after.get(series)).as(series).isGreaterThan(before.get(series));
        }
        assertThat(after.startingWith("quorate_"))
                .contains(
                        entry("quorate_role{role='leader'}", 1.0),
                        entry("quorate_term", (double) cluster.status().getTerm()),
                        entry("quorate_brokers{state='active'}", 2.0),
                        entry("quorate_topics", 2.0),
                        entry("quorate_partitions", 6.0),
                        entry("quorate_under_replicated_partitions", 0.0),
                        entry("quorate_digests_differ", 0.0));
        double refusals = 0;
        for (int id : cluster.controllerIds()) {
            refusals += scrape(id).get("quorate_refusals_total{reason='TOPIC_ALREADY_EXISTS'}");
        }
        assertThat(refusals).isOne();
        eventually(() -> assertThat(lags(leader).values()).containsExactly(0.0, 0.0, 0.0, 0.0));
        assertThat(lags(follower)).isEmpty();
        assertThat(scrape(follower).get("quorate_role{role='follower'}")).isOne();
        assertThat(scrape(BROKER).startingWith("quorate_"))
                .contains(
                        entry("quorate_held_replicas", 5.0),
                        entry("quorate_in_sync_replicas", 5.0),
                        entry("quorate_led_partitions", 3.0));
        assertThat(logs()).isEqualTo(logs);
    }

    @Test
    @Order(2)
    void theDocsNameEveryMetricAndRuleAndNeitherNamesOneThatIsNotServed() throws Exception {
        Scrape leader = scrape(cluster.leader());
        Set<String> served = Sets.union(leader.metricNames(), scrape(BROKER).metricNames());
        String page = Files.readString(Path.of("../docs/monitoring.md"));
        String rules = Files.readString(Path.of("../deploy/alerts.yaml"));
        String metric = "\\b((?:quorate|jvm|process)_\\w+\\*?)";

        Set<String> documented = matches(metric, page);
        assertThat(documented).allMatch(name -> served.stream().anyMatch(real -> covers(name, real)), "is served");
        assertThat(served).allMatch(real -> documented.stream().anyMatch(name -> covers(name, real)), "is documented");
        assertThat(served).containsAll(matches(metric, rules.replace("_bucket", "")));
        assertThat(matches("(quorate_\\w+\\{.*?})", rules)).isNotEmpty().allMatch(leader.text()::contains);
        assertThat(matches("`(Quorate\\w+)`", page)).isNotEmpty().isEqualTo(matches("alert: (\\w+)", rules));
    }

    @Test
    @Order(3)
    void onlyTheProbesAndPublicMetricsNeedNoCertificate() throws Exception {
        for (Address node : List.of(CONTROLLERS.get(1), BROKER, OPEN_BROKER)) {
            assertThat(get(anonymous, node, "/livez")).isEqualTo("200 ok\n");
            assertThat(get(anonymous, node, "/metrics")).startsWith(node.equals(OPEN_BROKER) ? "200" : "403");
            assertThat(get(anonymous, node, "/")).startsWith("403 AUTHENTICATION_FAILED");
            assertThat(get(anonymous, node, "/other")).startsWith("403");
            assertThat(get(admin, node, "/")).startsWith("200");
        }
        var plain = HttpRequest.newBuilder(URI.create("http://" + BROKER + "/metrics"))
                .build();
        assertThatThrownBy(() -> anonymous.send(plain, HttpResponse.BodyHandlers.ofString()))
                .isInstanceOf(IOException.class);
    }

    @Test
    @Order(4)
    void anAdminOfAnotherAuthorityIsRefused() throws Exception {
        Path files = directory.resolve("stranger");
        CertificateAuthority.openOrCreate(directory.resolve("other-certs"))
                .issue(CertificateRequest.of("admin", Role.ADMIN), files);
        Files.write(files.resolve("ca.crt"), Files.readAllBytes(directory.resolve("certs/ca.crt")), APPEND);
        HttpClient stranger = https(Tls.fromDirectory(files).sslContext());

        assertThatThrownBy(() -> get(stranger, CONTROLLERS.get(1), "/metrics")).isInstanceOf(IOException.class);
    }

    @Test
    @Order(5)
    void aUserNeedsToBeAllowedToDescribeTheCluster() throws Exception {
        HttpClient user =
                https(Tls.fromDirectory(issue("prometheus", Role.USER)).sslContext());
        List<Address> nodes = List.of(CONTROLLERS.get(1), BROKER);
        for (Address node : nodes) {
            assertThat(get(user, node, "/metrics")).startsWith("403 CLUSTER_AUTHORIZATION_FAILED: 'User:prometheus'");
        }

        cluster.admin.addAcls(List.of(Acl.newBuilder()
                .setResourceType(Acl.ResourceType.CLUSTER)
                .setName(Acls.CLUSTER_NAME)
                .setPattern(Acl.Pattern.LITERAL)
                .setPrincipal("User:prometheus")
                .setHost("*")
                .setOperation(Acl.Operation.DESCRIBE)
                .setPermission(Acl.Permission.ALLOW)
                .build()));

        for (Address node : nodes) {
            eventually(() -> assertThat(get(user, node, "/metrics")).startsWith("200"));
        }
    }

    @Test
    @Order(6)
    void aRenewedCertificateIsServedAndReported() throws Exception {
        Instant end = authority.issue(
                CertificateRequest.of("broker", Role.BROKER).until(Instant.now().plus(Duration.ofDays(90))),
                directory.resolve("certs/broker"));

        eventually(() -> assertThat(scrape(BROKER).get("quorate_certificate_expiry_timestamp_seconds"))
                .isEqualTo((double) end.getEpochSecond()));
        var shown = (X509Certificate)
                send(anonymous, BROKER, "/livez").sslSession().orElseThrow().getPeerCertificates()[0];
        assertThat(shown.getNotAfter().toInstant()).isEqualTo(end);
    }

    @Test
    @Order(7)
    void moreIdleConnectionsThanThePortHoldsDoNotShutOutAProbe() throws Exception {
        Address node = CONTROLLERS.get(1);
        var idle = new ArrayList<Socket>();
        try {
            while (idle.size() < 300) {
                idle.add(new Socket(node.host(), node.port()));
            }
            assertThat(readiness(node)).isEqualTo("200 ok\n");
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    @Test
    @Order(8)
    void failuresShowInTheMetricsAndALostQuorumInReadinessAlone() throws Exception {
        var load = new WriteLoad(cluster);
        int former = cluster.leader();
        int leader = cluster.anyFollower();
        cluster.admin.transferLeadership(leader);
        eventually(() -> assertThat(lags(former)).isEmpty());
        eventually(() -> assertThat(lags(leader)).hasSize(4));

        cluster.broker(2).close();
        eventually(() -> assertThat(scrape(leader).startingWith("quorate_"))
                .contains(
                        entry("quorate_brokers{state='fenced'}", 1.0),
                        entry("quorate_offline_partitions", 1.0),
                        entry("quorate_under_replicated_partitions", 5.0))
                .doesNotContainKey("quorate_broker_lag_records{broker='2'}"));

        cluster.controller(former).close();
        load.awaitProgress();
        String label = "{follower='" + former + "'}";
        eventually(() -> assertThat(scrape(leader).get("quorate_follower_reachable" + label))
                .isZero());
        assertThat(scrape(leader).get("quorate_follower_lag_entries" + label)).isPositive();
        load.stop();
        load.audit();

        cluster.controller(cluster.anyFollower()).close();
        Address survivor = CONTROLLERS.get(leader);
        // At once, though it still takes itself for the leader: it cannot have a read confirmed.
        assertThat(readiness(survivor)).startsWith("503 ");
        eventually(() -> assertThat(scrape(leader).get("quorate_has_leader")).isZero());
        assertThat(readiness(survivor)).startsWith("503 ").contains("leader");
        assertThat(lags(leader)).isEmpty();
        assertThat(get(anonymous, survivor, "/livez")).isEqualTo("200 ok\n");
        eventually(() ->
                assertThat(scrape(BROKER).get("quorate_cache_age_seconds")).isGreaterThan(1));
        assertThat(readiness(BROKER)).isEqualTo("200 ok\n");
    }

    @Test
    @Order(9)
    void aPortInUseStopsTheNodeBeforeItTouchesItsDataDirectory() throws IOException {
        Path dataDir = directory.resolve("unused");
        try (var taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String http = "127.0.0.1:" + taken.getLocalPort();
            String voters = "1@" + Ports.next();
            cluster.run("run", "controller", "--id", 1, "--voters", voters, "--data-dir", dataDir, "--http", http)
                    .fails(2, "INVALID_CONFIGURATION", http, "in use");
        }
        assertThat(dataDir).doesNotExist();
    }

    @Test
    @Order(10)
    void aNodeWithNoHttpPortLoadsNoMicrometer() throws IOException {
        Path classes = directory.resolve("classes.log");
        Command node = cluster.runProgram(
                "env",
                "QUORATE_JAVA_OPTS=-Xlog:class+load:file=" + classes,
                Command.LAUNCHER,
                "run",
                "controller",
                "--id=1",
                "--voters=1@" + Ports.next(),
                "--data-dir=" + directory.resolve("bare"));
        eventually(() -> assertThat(node.stderr()).contains("Leading term"));
        node.signal("TERM");
        node.succeeds();

        assertThat(matches(" (io\\.\\w+)\\.", Files.readString(classes)))
                .contains("io.quorate")
                .doesNotContain("io.micrometer", "io.prometheus");
    }

    private static CreateTopic topic(String name, int partitions, int replicas) {
        return CreateTopic.newBuilder()
                .setName(name)
                .setPartitions(partitions)
                .setReplicationFactor(replicas)
                .build();
    }

    private static List<Address> everyNode() {
        return Stream.concat(CONTROLLERS.values().stream(), Stream.of(BROKER, OPEN_BROKER))
                .toList();
    }

    private List<String> logs() {
        return Stream.concat(
                        cluster.controllerIds().stream().map(cluster::controller),
                        cluster.runningBrokers().stream().map(cluster::broker))
                .map(node -> node.stdout() + node.stderr())
                .toList();
    }

    private Map<String, Double> lags(int controllerId) throws Exception {
        Scrape scrape = scrape(controllerId);
        Map<String, Double> lags = scrape.startingWith("quorate_follower_lag");
        lags.putAll(scrape.startingWith("quorate_broker_lag"));
        return lags;
    }

    private Scrape scrape(int controllerId) throws Exception {
        return scrape(CONTROLLERS.get(controllerId));
    }

    private Scrape scrape(Address node) throws Exception {
        HttpResponse<String> response = send(admin, node, "/metrics");
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new Scrape(response.body());
    }

    private String readiness(Address node) throws Exception {
        try {
            return get(anonymous, node, "/readyz");
        } catch (ConnectException e) {
            return "not listening";
        }
    }

    private static String get(HttpClient caller, Address node, String path) throws Exception {
        HttpResponse<String> response = send(caller, node, path);
        return response.statusCode() + " " + response.body();
    }

    private static HttpResponse<String> send(HttpClient caller, Address node, String path) throws Exception {
        var request =
                HttpRequest.newBuilder(URI.create("https://" + node + path)).timeout(Cluster.PATIENCE);
        return caller.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }

    private static HttpClient https(SSLContext context) {
        return HttpClient.newBuilder().sslContext(context).build();
    }

    private Path issue(String name, Role role) throws IOException {
        Path files = directory.resolve("certs").resolve(name);
        authority.issue(CertificateRequest.of(name, role), files);
        return files;
    }

    private static SSLContext withNoCertificate() throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        try (InputStream file = Files.newInputStream(directory.resolve("certs/ca.crt"))) {
            trusted.setCertificateEntry(
                    "ca", CertificateFactory.getInstance("X.509").generateCertificate(file));
        }
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }

    private static Set<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .collect(Collectors.toSet());
    }

    private static boolean covers(String documented, String served) {
        return documented.endsWith("*") ? served.startsWith(documented.replace("*", "")) : served.equals(documented);
    }
}
