package io.quorate.raft.state;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.raft.Founding;
import io.quorate.proto.raft.Replica;
import io.quorate.proto.raft.Vote;
import io.quorate.raft.store.StoreChange;
import io.quorate.raft.store.StoredState;
import org.jspecify.annotations.Nullable;

/** What a node must never go back on: which history it belongs to, its term, and its vote in that term. */
public final class Promises {
    private final Replica self;
    private final WriteQueue writes;
    private @Nullable Founding founding;
    private Vote vote;
    private long lastWrite;

    public Promises(StoredState stored, WriteQueue writes) {
        this.self = stored.self();
        this.writes = writes;
        this.founding = stored.founding();
        this.vote = stored.vote();
    }

    public Replica self() {
        return self;
    }

    public @Nullable Founding founding() {
        return founding;
    }

    public long term() {
        return vote.getTerm();
    }

    public boolean areDurable() {
        return writes.isDurable(lastWrite);
    }

    public void join(Founding founding) {
        verify(this.founding == null, "a second founding, after %s", this.founding);
        this.founding = founding;
        lastWrite = writes.add(new StoreChange.SaveFounding(founding));
    }

    public void enterTerm(long term) {
        verify(term > term(), "term %s does not follow %s", term, term());
        save(Vote.newBuilder().setTerm(term).build());
    }

    public boolean canVoteFor(Replica candidate) {
        return !vote.hasVotedFor() || vote.getVotedFor().equals(candidate);
    }

    public void voteFor(Replica candidate) {
        verify(canVoteFor(candidate), "a second vote after %s", vote);
        if (!vote.hasVotedFor()) {
            save(vote.toBuilder().setVotedFor(candidate).build());
        }
    }

    private void save(Vote next) {
        vote = next;
        lastWrite = writes.add(new StoreChange.SaveVote(next));
    }
}
