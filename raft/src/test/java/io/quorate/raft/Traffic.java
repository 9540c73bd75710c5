package io.quorate.raft;

import io.quorate.proto.raft.PeerMessage;
import java.util.function.Predicate;

/** Words for picking messages out of a {@link Scenario}'s traffic. */
final class Traffic {
    private Traffic() {}

    static Predicate<PeerMessage> sentBy(int node) {
        return message -> message.getFrom().getNodeId() == node;
    }

    static Predicate<PeerMessage> sentTo(int node) {
        return message -> message.getToAddress().equals(Scenario.addressOf(node));
    }

    static Predicate<PeerMessage> entries() {
        return message -> message.getAppend().getEntriesCount() > 0;
    }

    static Predicate<PeerMessage> entriesOfTerm(long term) {
        return message -> message.getAppend().getEntriesList().stream().anyMatch(entry -> entry.getTerm() == term);
    }

    static Predicate<PeerMessage> endOfChange() {
        return message -> message.getAppend().getEntriesList().stream()
                .anyMatch(
                        entry -> entry.hasMembership() && entry.getMembership().getOutgoingVotersCount() == 0);
    }

    static Predicate<PeerMessage> newsOfCommit(long index) {
        return message -> message.getAppend().getCommitIndex() >= index;
    }

    /** Requests for a vote, and not for a pre-vote. */
    static Predicate<PeerMessage> votesAsked() {
        return message -> message.hasVoteRequest() && message.getVoteRequest().getPreVoteAttempt() == 0;
    }

    static Predicate<PeerMessage> grantedVotes() {
        return message ->
                message.getVoteReply().getGranted() && message.getVoteReply().getPreVoteAttempt() == 0;
    }

    static Predicate<PeerMessage> chunk(int number) {
        return message -> message.hasSnapshotPart() && message.getSnapshotPart().getChunk() == number;
    }
}
