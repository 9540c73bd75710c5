package io.quorate.benchmarks.quorate;

import static com.google.common.base.Verify.verify;
import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.Lists;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.grpc.ManagedChannel;
import io.quorate.benchmarks.process.Child;
import io.quorate.benchmarks.process.Layout;
import io.quorate.benchmarks.process.Time;
import io.quorate.benchmarks.process.Workspace;
import io.quorate.benchmarks.report.Notes;
import io.quorate.benchmarks.work.ControlPlane;
import io.quorate.benchmarks.work.Operation;
import io.quorate.benchmarks.work.Rpc;
import io.quorate.broker.BrokerSettings;
import io.quorate.broker.QuorateBroker;
import io.quorate.client.Freshness;
import io.quorate.client.QuorateClient;
import io.quorate.client.QuorateException;
import io.quorate.kafka.calls.BrokerCalls;
import io.quorate.metadata.Backups;
import io.quorate.metadata.Broker;
import io.quorate.metadata.ConfigResources;
import io.quorate.metadata.MetadataImage;
import io.quorate.proto.api.AdminGrpc;
import io.quorate.proto.api.AlterConfigs;
import io.quorate.proto.api.Answer;
import io.quorate.proto.api.BrokerInfo;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Configs;
import io.quorate.proto.api.CreateTopic;
import io.quorate.proto.api.DescribeConfigs;
import io.quorate.proto.api.Principal;
import io.quorate.proto.api.QuorumStatus;
import io.quorate.proto.api.Read;
import io.quorate.proto.api.TopicResult;
import io.quorate.proto.api.WriteResult;
import io.quorate.transport.Address;
import io.quorate.transport.grpc.GrpcTls;
import io.quorate.transport.tls.Tls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Controllers that run as {@code bin/quorate run controller}, with default settings. */
public final class QuorateCluster extends ControlPlane {
    private static final int CACHE_BROKER = 100;

    private final @Nullable Certificates certificates;
    private final QuorateClient admin;
    private @Nullable QuorateClient probe;
    private List<Address> kafkaListeners = List.of();

    public QuorateCluster(Workspace workspace) throws Exception {
        this(workspace, 3, false);
    }

    public QuorateCluster(Workspace workspace, int size, boolean tls) throws Exception {
        super(workspace, size);
        this.certificates = tls ? Certificates.create(workspace.data("certs")) : null;
        this.admin = builder(addresses).build();
    }

    @Override
    protected ProcessBuilder command(int node) {
        ProcessBuilder builder = node("controller", node, "--voters=" + voters(), "--data-dir=" + dataDir(node));
        if (!kafkaListeners.isEmpty()) {
            builder.command().add("--kafka-listen=" + kafkaListeners.get(node));
        }
        return builder;
    }

    /** Has the controllers that start from now on serve Kafka's brokers. */
    public void listenForKafka() {
        kafkaListeners = Workspace.freeAddresses(addresses.size());
    }

    public String voters() {
        return withIds(addresses);
    }

    @Override
    public String kafkaVoters() {
        return withIds(kafkaListeners);
    }

    private static String withIds(List<Address> addresses) {
        return IntStream.range(0, addresses.size())
                .mapToObj(node -> node + "@" + addresses.get(node))
                .collect(Collectors.joining(","));
    }

    @Override
    public String clusterId() throws Exception {
        return status().getClusterId();
    }

    public Path dataDir(int node) {
        return workspace.data("controller-" + node);
    }

    private ProcessBuilder node(String role, int id, String... options) {
        var arguments = new ArrayList<>(List.of("run", role, "--id=" + id));
        arguments.addAll(List.of(options));
        ProcessBuilder builder = launcher(role, arguments);
        builder.environment()
                .merge("QUORATE_JAVA_OPTS", "-Xmx" + workspace.heap(), (users, ours) -> ours + " " + users);
        return builder;
    }

    /** The {@code quorate} command as an admin of this cluster would run it. */
    public ProcessBuilder cli(List<String> arguments) {
        ProcessBuilder builder = launcher("admin", arguments);
        builder.environment().remove("QUORATE_JAVA_OPTS");
        return builder;
    }

    private ProcessBuilder launcher(String role, List<String> arguments) {
        var builder =
                new ProcessBuilder(new ArrayList<>(Lists.asList(Layout.LAUNCHER, arguments.toArray(String[]::new))));
        Map<String, String> environment = builder.environment();
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put(
                "QUORATE_QUORUM", addresses.stream().map(Address::toString).collect(Collectors.joining(",")));
        environment.remove("QUORATE_TLS_DIR");
        if (certificates != null) {
            environment.put("QUORATE_TLS_DIR", certificates.of(role).toString());
        }
        return builder;
    }

    public record BrokerProcess(int id, Address address, Child process) {}

    /** Starts real brokers with ids from {@code firstId} on, and waits until they are active. */
    @CanIgnoreReturnValue
    public List<BrokerProcess> startBrokers(int firstId, int count) throws Exception {
        var brokers = new ArrayList<BrokerProcess>();
        for (Address address : Workspace.freeAddresses(count)) {
            int id = firstId + brokers.size();
            brokers.add(new BrokerProcess(
                    id, address, workspace.start("broker-" + id, node("broker", id, "--listen=" + address))));
        }
        for (BrokerProcess broker : brokers) {
            awaitActive(broker.id());
        }
        return brokers;
    }

    private void awaitActive(int brokerId) throws Exception {
        Time.until(
                "the broker is active",
                20,
                () -> Time.await(admin.listBrokers(Freshness.LINEARIZABLE)).getBrokersList().stream()
                        .anyMatch(
                                broker -> broker.getId() == brokerId && broker.getState() == BrokerInfo.State.ACTIVE));
    }

    private @Nullable Tls tls() {
        return certificates == null ? null : Tls.fromDirectory(certificates.of("admin"));
    }

    private QuorateClient.Builder builder(List<Address> quorum) {
        return QuorateClient.builder(quorum).tls(tls()).timeout(Time.PATIENCE);
    }

    /** A client that lasts as long as the cluster. */
    public QuorateClient admin() {
        return admin;
    }

    public QuorateClient client() {
        return own(builder(addresses).build());
    }

    public ManagedChannel channel(int node) {
        return own(new Rpc(addresses.get(node), GrpcTls.toServer(Principal.Role.CONTROLLER, tls())))
                .channel();
    }

    private AlterConfigs nextEdit() {
        return edit(ConfigResources.CLUSTER, KEY, nextValue());
    }

    /** A write of about 30 KB. */
    public AlterConfigs nextLargeEdit() {
        return edit(ConfigResources.CLUSTER, "app.filler", nextValue().repeat(3000));
    }

    public static AlterConfigs edit(ConfigResource resource, String key, String value) {
        return AlterConfigs.newBuilder()
                .setResource(resource)
                .addEdits(ConfigEdit.newBuilder().setKey(key).setValue(value))
                .build();
    }

    /** The probe writes to the leader, as any client does, and reads from a node that is to survive it. */
    @Override
    public void prepareToLose(int leader) throws Exception {
        QuorateClient client = own(builder(List.of(addresses.get((leader + 1) % addresses.size())))
                .readOnlyFromNamed(true)
                .build());
        Time.await(client.alterConfigs(nextEdit()));
        Time.await(client.describeQuorum(Freshness.STALE));
        probe = client;
    }

    @Override
    protected boolean tryWriteWithout(int node) throws Exception {
        if (node < 0) {
            Time.await(client().alterConfigs(nextEdit()));
            return true;
        }
        // A leader that is told to stop may still acknowledge a write, so only one sent after it is replaced counts.
        QuorateClient client = verifyNotNull(probe);
        boolean replaced = Time.await(client.describeQuorum(Freshness.STALE)).getLeaderId() != node;
        Time.await(client.alterConfigs(nextEdit()));
        return replaced;
    }

    @Override
    public int awaitLeader() throws Exception {
        Time.until(
                "every controller has caught up",
                20,
                () -> status().getMembersList().stream()
                        .allMatch(member -> member.getReachable() && member.getLag() == 0));
        return status().getLeaderId();
    }

    public QuorumStatus status() throws Exception {
        return Time.await(admin.describeQuorum(Freshness.LINEARIZABLE));
    }

    @Override
    public long term() throws Exception {
        return status().getTerm();
    }

    @Override
    public Operation writer(int inFlight) {
        QuorateClient client = client();
        return () -> client.alterConfigs(nextEdit()).thenApply(WriteResult::getOffset);
    }

    @Override
    public Operation reader() throws Exception {
        QuorateClient client = own(builder(List.of(addresses.get(awaitFollower())))
                .readOnlyFromNamed(true)
                .build());
        return () -> client.describeConfigs(ConfigResources.CLUSTER, Freshness.LINEARIZABLE)
                .thenApply(Configs::getOffset);
    }

    @Override
    public Operation unaryReader() throws Exception {
        AdminGrpc.AdminStub stub = AdminGrpc.newStub(channel(awaitFollower()));
        Read read = Read.newBuilder()
                .setDescribeConfigs(DescribeConfigs.newBuilder().setResource(ConfigResources.CLUSTER))
                .build();
        return () -> Rpc.<Answer>call(answer -> stub.read(read, answer))
                .thenApply(answer -> answer.getConfigs().getOffset());
    }

    @Override
    public void follow(Consumer<String> onValue) throws Exception {
        own(() -> Time.await(admin.unregisterBroker(CACHE_BROKER, true)));
        own(QuorateBroker.start(
                BrokerSettings.builder(CACHE_BROKER, Workspace.freeAddresses(1).get(0), addresses)
                        .host(new ConfigHost(onValue))
                        .build()));
        awaitActive(CACHE_BROKER);
    }

    @Override
    public Operation creator(int inFlight, int topics, int partitionsEach) {
        QuorateClient client = client();
        Supplier<CreateTopic> next = () -> newTopic(nextTopic(), partitionsEach);
        if (topics == 1) {
            return () -> client.createTopic(next.get()).thenApply(WriteResult::getOffset);
        }
        return () -> client.createTopics(Stream.generate(next).limit(topics).toList())
                .thenApply(QuorateCluster::lastOffset);
    }

    public static CreateTopic newTopic(String name, int partitions) {
        return CreateTopic.newBuilder()
                .setName(name)
                .setPartitions(partitions)
                .setReplicationFactor(REPLICAS)
                .build();
    }

    /** Throws if any of the topics was refused. */
    @CanIgnoreReturnValue
    public static long lastOffset(List<TopicResult> results) {
        long offset = -1;
        for (TopicResult result : results) {
            if (result.hasFailure()) {
                throw new QuorateException(result.getFailure());
            }
            offset = Math.max(offset, result.getResult().getOffset());
        }
        return offset;
    }

    @Override
    public BrokerCalls brokerCalls() throws Exception {
        return new UnaryBrokerCalls(channel(status().getLeaderId()));
    }

    @Override
    public void audit(int fencedBroker, Notes notes) throws Exception {
        MetadataImage image = image();
        verify(image.inSyncCount(fencedBroker) == 0, "the fenced broker is still in sync");
        List<Integer> fenced = fencedSinceFirstTopic(image);
        verify(fenced.contains(fencedBroker), "the fencing went unnoticed");
        notes.add("Live brokers fenced", "", fenced.size() - 1, 0);
    }

    public MetadataImage image() throws Exception {
        return Backups.image(Time.await(admin.takeBackup(Freshness.LINEARIZABLE)));
    }

    /** Also those that have come back since. The image remembers that, so nothing has to watch while the load runs. */
    public static List<Integer> fencedSinceFirstTopic(MetadataImage image) {
        long since = verifyNotNull(image.topic(topic(0))).changedAt();
        return image.brokers().stream()
                .filter(broker -> broker.changedAt() > since)
                .map(Broker::id)
                .toList();
    }

    @Override
    protected void release() {
        admin.close();
    }
}
