package io.quorate.controller;

import io.quorate.metadata.Broker;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.proto.api.Heartbeat;
import io.quorate.proto.api.History;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.Write;
import java.util.Map;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Decides for one term of leadership. Every call is given the <i>tip</i>: the image after all that this leader has
 * appended, committed or not. So the caller must append each chore before it calls again.
 *
 * <p>Times are in milliseconds, from any one clock that does not go back.
 */
public final class Controller {
    /** Stands for the stream of a heartbeat that did not come straight from its broker. */
    public static final long NO_STREAM = 0;

    private final Sessions sessions;
    private final Registrations registrations;
    private final Heartbeats heartbeats;
    private final Sweeps sweeps;
    private final Rebalancing rebalancing;
    private final Absences absences = new Absences();
    private final AutomaticPlans automaticPlans = new AutomaticPlans(absences);
    private final Mover mover;
    private final Topics topics;
    private final RandomGenerator random;

    /** Grants every unfenced broker a full session, as its heartbeats have been going to another leader. */
    public Controller(
            ControllerSettings settings,
            History history,
            MetadataImage tip,
            RandomGenerator random,
            Background background,
            long nowMs) {
        sessions = new Sessions(settings, tip, nowMs);
        registrations = new Registrations(history, sessions);
        heartbeats = new Heartbeats(sessions);
        sweeps = new Sweeps(settings.maxBatchRecords());
        rebalancing = new Rebalancing(settings.maxBatchRecords(), nowMs);
        mover = new Mover(background, absences, settings.maxBatchRecords());
        topics = new Topics(random);
        this.random = random;
    }

    /**
     * Renews a broker's session. To be called when the heartbeat arrives, before it waits its turn for {@link #decide},
     * so that a backlog of writes fences nobody.
     */
    public void heard(MetadataImage tip, Heartbeat heartbeat, long streamId, long nowMs) {
        sessions.advanceTo(nowMs);
        Broker broker = tip.broker(heartbeat.getBrokerId());
        if (broker != null && broker.epoch() == heartbeat.getBrokerEpoch() && !broker.stopped()) {
            sessions.renew(broker, heartbeat.getAppliedOffset(), streamId);
            sessions.noteReturn(broker, heartbeat.getWantsFence(), tip.offset());
        }
    }

    /** Cuts short the session of any broker whose last heartbeat came on this stream. */
    public void streamBroke(long streamId, long nowMs) {
        sessions.advanceTo(nowMs);
        sessions.streamBroke(streamId);
    }

    /**
     * The lowest applied offset that an unfenced broker has reported to this leader: -1 if one has not reported yet,
     * and {@link Long#MAX_VALUE} if none is unfenced.
     */
    public long slowestLiveOffset(MetadataImage tip) {
        return sessions.slowestOffset(tip, broker -> !broker.fenced());
    }

    /** What each unfenced broker has reported to this leader as applied, by id. */
    public Map<Integer, Long> reportedOffsets(MetadataImage tip) {
        return sessions.reportedOffsets(tip);
    }

    /**
     * Decides any write, however malformed. It only draws random numbers, so a dry run may drop the decision. Making
     * retries take effect once is the caller's concern.
     */
    public Decision decide(MetadataImage tip, Write write, long nowMs) {
        sessions.advanceTo(nowMs);
        try {
            return switch (write.getChangeCase()) {
                case CREATE_TOPIC -> topics.create(tip, write.getCreateTopic());
                case DELETE_TOPIC -> Topics.delete(tip, write.getDeleteTopic());
                case ALTER_CONFIGS -> ConfigChanges.decide(tip, write.getAlterConfigs());
                case REGISTER_BROKER -> registrations.decide(tip, write.getRegisterBroker());
                case HEARTBEAT -> heartbeats.decide(tip, write.getHeartbeat());
                case ALTER_ISR -> IsrChanges.decide(tip, write.getAlterIsr());
                case ADD_PARTITIONS -> topics.addPartitions(tip, write.getAddPartitions());
                case REASSIGN_PARTITION -> Reassignments.decide(tip, write.getReassignPartition());
                case ELECT_LEADERS -> ElectionRequests.decide(tip, write.getElectLeaders());
                case UNREGISTER_BROKER -> sweeps.unregister(tip, write.getUnregisterBroker());
                case ADD_ACLS -> AclChanges.add(tip, write.getAddAcls(), random);
                case REMOVE_ACLS -> AclChanges.remove(tip, write.getRemoveAcls());
                case ALLOCATE_PRODUCER_IDS -> ProducerIds.allocate(tip, write.getAllocateProducerIds());
                case ASSIGN_DIRECTORIES -> DirectoryAssignments.decide(tip, write.getAssignDirectories());
                case ALTER_QUOTAS -> Quotas.decide(tip, write.getAlterQuotas());
                case ALTER_CREDENTIAL -> Credentials.decide(tip, write.getAlterCredential());
                case UPDATE_FEATURES -> FeatureUpdates.decide(tip, write.getUpdateFeatures());
                case CORDON_BROKER -> Guards.cordon(tip, write.getCordonBroker());
                case PROTECT_TOPIC -> Guards.protect(tip, write.getProtectTopic());
                case START_PLAN -> Plans.start(tip, write.getStartPlan(), false);
                case CANCEL_PLAN -> Plans.cancel(tip);
                case CHANGE_NOT_SET ->
                    throw new Refusal(
                            Reason.INVALID_REQUEST,
                            "The write has no change that this controller knows. Set one, or upgrade the quorum.");
            };
        } catch (Refusal refusal) {
            return new Decision.Refuse(refusal.failure());
        }
    }

    /** The move to the highest format level that the controllers, which read up to that one, and all brokers read. Or null. */
    public static Decision.@Nullable Append raiseFormat(MetadataImage tip, int controllersLevel) {
        return Features.raiseFormat(tip, controllersLevel);
    }

    /**
     * The next thing that the quorum does unasked, or null. To be called before the term's first {@link #decide}, and
     * then many times in each session timeout: it costs next to nothing when there is nothing to do.
     */
    public Decision.@Nullable Append nextChore(MetadataImage tip, long nowMs) {
        sessions.advanceTo(nowMs);
        absences.observe(tip, nowMs);
        Decision.Append chore = Features.founding(tip);
        // Fencing comes before any election, so that none goes to a broker that is already known to be gone.
        chore = chore != null ? chore : heartbeats.fenceNextExpired(tip);
        chore = chore != null ? chore : sweeps.nextBatch(tip);
        chore = chore != null ? chore : mover.nextBatch(tip, nowMs);
        chore = chore != null ? chore : automaticPlans.next(tip, nowMs);
        return chore != null ? chore : rebalancing.nextBatch(tip, nowMs);
    }
}
