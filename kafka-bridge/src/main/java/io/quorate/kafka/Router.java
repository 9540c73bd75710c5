package io.quorate.kafka;

import static com.google.common.base.Verify.verifyNotNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.base.Throwables;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Sets;
import io.quorate.kafka.calls.AclCalls;
import io.quorate.kafka.calls.BrokerCalls;
import io.quorate.kafka.calls.ConfigCalls;
import io.quorate.kafka.calls.FeatureCalls;
import io.quorate.kafka.calls.PartitionCalls;
import io.quorate.kafka.calls.QuorumCalls;
import io.quorate.kafka.calls.ReplicaCalls;
import io.quorate.kafka.calls.TopicCalls;
import io.quorate.kafka.calls.UserCalls;
import io.quorate.kafka.log.Fetches;
import io.quorate.kafka.log.SnapshotFetches;
import io.quorate.kafka.node.NodeLink;
import io.quorate.kafka.wire.Frame;
import io.quorate.kafka.wire.Session;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.access.Rights;
import io.quorate.proto.api.Principal;
import io.quorate.server.core.Standing;
import io.quorate.transport.grpc.RefusalLog;
import java.util.Collection;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.NotControllerException;
import org.apache.kafka.common.message.AllocateProducerIdsRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterPartitionRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.AssignReplicasToDirsRequestData;
import org.apache.kafka.common.message.BrokerHeartbeatRequestData;
import org.apache.kafka.common.message.BrokerRegistrationRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreatePartitionsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.DeleteTopicsRequestData;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.EnvelopeRequestData;
import org.apache.kafka.common.message.EnvelopeResponseData;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchSnapshotRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.UnregisterBrokerRequestData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractRequest;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.DeleteAclsRequest;
import org.apache.kafka.common.requests.DescribeAclsRequest;
import org.apache.kafka.common.requests.UpdateFeaturesRequest;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends each request of one connection to the class that translates it, and turns what that throws into Kafka's error. */
final class Router implements Session {
    private static final Logger LOG = LoggerFactory.getLogger(Router.class);

    /** With those that are only refused: brokers forward them whether or not they are advertised. */
    private static final ImmutableSet<ApiKeys> ADVERTISED = Sets.immutableEnumSet(Stream.concat(
                    Stream.of(
                            ApiKeys.API_VERSIONS,
                            ApiKeys.FETCH,
                            ApiKeys.FETCH_SNAPSHOT,
                            ApiKeys.ENVELOPE,
                            ApiKeys.BROKER_REGISTRATION,
                            ApiKeys.BROKER_HEARTBEAT,
                            ApiKeys.ALLOCATE_PRODUCER_IDS,
                            ApiKeys.ALTER_PARTITION,
                            ApiKeys.ASSIGN_REPLICAS_TO_DIRS,
                            ApiKeys.DESCRIBE_CLUSTER,
                            ApiKeys.DESCRIBE_CONFIGS,
                            ApiKeys.DESCRIBE_ACLS),
                    Stream.of(ApiKeys.values()).filter(api -> api.forwardable && api.hasValidVersion()))
            .toList());

    private final NodeLink node;
    private final Fetches fetches;
    private final SnapshotFetches snapshots;
    private final RefusalLog log;
    private final Set<Fetches> allFetches;

    Router(NodeLink node, Fetches fetches, SnapshotFetches snapshots, RefusalLog log, Set<Fetches> allFetches) {
        this.node = node;
        this.fetches = fetches;
        this.snapshots = snapshots;
        this.log = log;
        this.allFetches = allFetches;
    }

    @Override
    public CompletableFuture<ApiMessage> answer(Frame frame, Principal caller) {
        return attempt(frame, caller).exceptionally(failure -> refusal(frame, failure));
    }

    private CompletableFuture<ApiMessage> attempt(Frame frame, Principal caller) {
        return completedFuture(frame.request())
                .thenCompose(request -> route(request, caller).thenApply(response -> response));
    }

    private CompletableFuture<? extends ApiMessage> route(AbstractRequest request, Principal caller) {
        ApiMessage data = request.data();
        return switch (request.apiKey()) {
            case API_VERSIONS ->
                completedFuture(new FeatureCalls(node, caller).describe((ApiVersionsRequest) request, ADVERTISED));
            case ENVELOPE -> {
                requireBroker(caller);
                yield open((EnvelopeRequestData) data, caller);
            }
            case FETCH -> {
                requireBroker(caller);
                allFetches.add(fetches);
                yield fetches.fetch((FetchRequestData) data);
            }
            case FETCH_SNAPSHOT -> {
                requireBroker(caller);
                yield snapshots.fetch((FetchSnapshotRequestData) data);
            }
            case BROKER_REGISTRATION -> brokers(caller).register((BrokerRegistrationRequestData) data);
            case BROKER_HEARTBEAT -> brokers(caller).heartbeat((BrokerHeartbeatRequestData) data);
            case ALLOCATE_PRODUCER_IDS -> brokers(caller).allocateProducerIds((AllocateProducerIdsRequestData) data);
            case UNREGISTER_BROKER -> brokers(caller).unregister((UnregisterBrokerRequestData) data);
            case ALTER_PARTITION -> new ReplicaCalls(node, caller).alterPartitions((AlterPartitionRequestData) data);
            case ASSIGN_REPLICAS_TO_DIRS ->
                new ReplicaCalls(node, caller).assignDirectories((AssignReplicasToDirsRequestData) data);
            case CREATE_TOPICS -> new TopicCalls(node, caller).create((CreateTopicsRequestData) data);
            case CREATE_PARTITIONS -> new TopicCalls(node, caller).enlarge((CreatePartitionsRequestData) data);
            case DELETE_TOPICS -> new TopicCalls(node, caller).delete((DeleteTopicsRequestData) data);
            case INCREMENTAL_ALTER_CONFIGS ->
                new ConfigCalls(node, caller).alter((IncrementalAlterConfigsRequestData) data);
            case ALTER_CONFIGS -> new ConfigCalls(node, caller).replace((AlterConfigsRequestData) data);
            case DESCRIBE_CONFIGS -> new ConfigCalls(node, caller).describe((DescribeConfigsRequestData) data);
            case CREATE_ACLS -> new AclCalls(node, caller).create((CreateAclsRequestData) data);
            case ELECT_LEADERS -> new PartitionCalls(node, caller).elect((ElectLeadersRequestData) data);
            case ALTER_PARTITION_REASSIGNMENTS ->
                new PartitionCalls(node, caller).reassign((AlterPartitionReassignmentsRequestData) data);
            case LIST_PARTITION_REASSIGNMENTS ->
                new PartitionCalls(node, caller).listMoves((ListPartitionReassignmentsRequestData) data);
            case ALTER_CLIENT_QUOTAS -> new UserCalls(node, caller).alterQuotas((AlterClientQuotasRequestData) data);
            case ALTER_USER_SCRAM_CREDENTIALS ->
                new UserCalls(node, caller).alterCredentials((AlterUserScramCredentialsRequestData) data);

            case DELETE_ACLS -> new AclCalls(node, caller).delete((DeleteAclsRequest) request);
            case DESCRIBE_ACLS -> new AclCalls(node, caller).describe((DescribeAclsRequest) request);
            case UPDATE_FEATURES -> new FeatureCalls(node, caller).update((UpdateFeaturesRequest) request);
            case DESCRIBE_CLUSTER ->
                completedFuture(new QuorumCalls(node, caller).describeCluster((DescribeClusterRequestData) data));
            case DESCRIBE_QUORUM ->
                new QuorumCalls(node, caller).describeQuorum((DescribeQuorumRequestData) data, this::followers);
            case CREATE_DELEGATION_TOKEN, RENEW_DELEGATION_TOKEN, EXPIRE_DELEGATION_TOKEN ->
                throw Errors.DELEGATION_TOKEN_AUTH_DISABLED.exception();
            case ADD_RAFT_VOTER, REMOVE_RAFT_VOTER, UNREGISTER_CONTROLLER ->
                throw Errors.UNSUPPORTED_VERSION.exception(
                        "These controllers are Quorate's. Change them with `quorate quorum change`.");
            default ->
                throw Errors.UNSUPPORTED_VERSION.exception(
                        "A Quorate controller does not serve " + request.apiKey().name + ".");
        };
    }

    private BrokerCalls brokers(Principal caller) {
        return new BrokerCalls(node, caller, log);
    }

    private void requireBroker(Principal caller) {
        if (!new Rights(caller, node.standing().image().acls()).has(Principal.Role.BROKER)) {
            log.warn("%s may not act as a Kafka broker. It needs a certificate with the role broker."
                    .formatted(Refusal.quote(caller.getName())));
            throw Errors.CLUSTER_AUTHORIZATION_FAILED.exception();
        }
    }

    /** The envelope itself fails if this node does not lead, and the broker then sends it to the next. */
    private CompletableFuture<EnvelopeResponseData> open(EnvelopeRequestData envelope, Principal broker) {
        Standing now = node.standing();
        if (!now.inOffice()) {
            // Until then its image may lack the ACLs that say whether the sender is checked.
            throw Errors.NOT_CONTROLLER.exception();
        }
        Frame content = Envelopes.contentOf(envelope);
        return attempt(content, Envelopes.senderOf(envelope, broker, now.image()))
                .exceptionally(failure -> {
                    Throwables.throwIfInstanceOf(Throwables.getRootCause(failure), NotControllerException.class);
                    return refusal(content, failure);
                })
                .thenApply(response -> new EnvelopeResponseData().setResponseData(content.answer(response)));
    }

    private static ApiMessage refusal(Frame frame, Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? verifyNotNull(failure.getCause()) : failure;
        if (!(cause instanceof ApiException)) {
            LOG.error("Kafka's {} hit a bug", frame.header().apiKey().name, cause);
        }
        return verifyNotNull(frame.request().getErrorResponse(cause), "The request is not for a controller")
                .data();
    }

    /** A broker that has connected anew counts by its latest fetch. */
    private Collection<Fetches.Progress> followers() {
        return allFetches.stream()
                .flatMap(each -> each.progress().stream())
                .collect(Collectors.toMap(
                        Fetches.Progress::brokerId,
                        progress -> progress,
                        BinaryOperator.maxBy(Comparator.comparingLong(Fetches.Progress::atMs)),
                        TreeMap::new))
                .values();
    }

    @Override
    public void closed() {
        allFetches.remove(fetches);
        node.close();
    }
}
