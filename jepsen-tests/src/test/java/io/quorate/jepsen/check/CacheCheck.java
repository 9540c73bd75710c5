package io.quorate.jepsen.check;

import static com.google.common.base.Verify.verify;

import io.quorate.proto.api.ClusterMetadata;

/** Checks that one process's cache is always a committed prefix, and never moves back. */
public final class CacheCheck {
    private final String owner;
    private final Ledger ledger;
    private final PartitionLeaders leaders;
    private long offset = -1;

    public CacheCheck(String owner, Ledger ledger, PartitionLeaders leaders) {
        this.owner = owner;
        this.ledger = ledger;
        this.leaders = leaders;
    }

    public void see(ClusterMetadata cache) {
        verify(
                cache.getOffset() >= offset,
                "The cache of %s went back from offset %s to %s",
                owner,
                offset,
                cache.getOffset());
        offset = cache.getOffset();
        leaders.seeAll(cache.getTopicsList());
        ClusterMetadata expected = ledger.at(offset).metadata();
        verify(
                cache.toBuilder().clearAgeMs().build().equals(expected),
                "The cache of %s is %s, not %s",
                owner,
                cache,
                expected);
    }
}
