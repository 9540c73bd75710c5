package io.quorate.monitor.metrics;

import static io.quorate.proto.api.QuorumStatus.Member.Role.FOLLOWER;
import static io.quorate.proto.api.QuorumStatus.Member.Role.LEADER;
import static io.quorate.proto.api.QuorumStatus.Member.Role.LEARNER;

import com.google.common.collect.Maps;
import io.quorate.proto.api.QuorumStatus.Member;
import io.quorate.server.core.observe.Vitals;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A controller's state. */
public final class ControllerGauges {
    private ControllerGauges() {}

    public static Gauges<Vitals> in(Metrics metrics) {
        var gauges = new Gauges<Vitals>(metrics.registry);
        ImageGauges.addTo(gauges, Vitals::image);
        gauges.labelled(
                "quorate.role",
                "role",
                "1 for the role that this controller has, and 0 for the others",
                vitals -> Maps.toMap(List.of(LEADER, FOLLOWER, LEARNER), role -> role == vitals.role() ? 1 : 0));
        gauges.number("quorate.term", "The Raft term", vitals -> vitals.quorum().getTerm());
        gauges.flag(
                "quorate.has.leader",
                "Whether this controller knows of a leader",
                vitals -> vitals.quorum().getLeaderId() >= 0);
        gauges.labelled(
                "quorate.follower.reachable",
                "follower",
                "On the leader: whether it is in touch with the follower or learner",
                vitals -> byFollower(vitals, follower -> follower.getReachable() ? 1 : 0));
        gauges.labelled(
                "quorate.follower.lag.entries",
                "follower",
                "On the leader: committed Raft entries that the follower or learner has not synced",
                vitals -> byFollower(vitals, Member::getLag));
        gauges.labelled(
                "quorate.broker.lag.records",
                "broker",
                "On the leader: records that the unfenced broker has not reported as applied",
                Vitals::brokerLags);
        gauges.number("quorate.queued.writes", "Writes that wait to be decided or forwarded", Vitals::queuedWrites);
        gauges.number("quorate.queued.reads", "Reads that wait for the leader or for an offset", Vitals::queuedReads);
        gauges.number(
                "quorate.log.backlog.bytes", "Log that is not yet both committed and synced", Vitals::backlogBytes);
        gauges.number("quorate.open.streams", "Streams of clients, watchers and brokers", Vitals::openStreams);
        gauges.flag(
                "quorate.digests.differ",
                "Whether the controllers' images differed when they were last compared",
                Vitals::digestsDiffer);
        return gauges;
    }

    /** A learner at another address may have a voter's id. The series is the voter's, on which the majority rests. */
    private static Map<Integer, Number> byFollower(Vitals vitals, Function<Member, Number> value) {
        Map<Integer, Member> byId = vitals.quorum().getMembersList().stream()
                .filter(member -> vitals.role() == LEADER && member.getRole() != LEADER)
                .collect(Collectors.toMap(
                        Member::getId, member -> member, (one, other) -> one.getRole() == LEARNER ? other : one));
        return Maps.transformValues(byId, value::apply);
    }
}
