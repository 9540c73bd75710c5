package io.quorate.benchmarks.plan;

import com.google.common.collect.ImmutableList;

/** The peers that a line runs on. */
enum Peers {
    NONE(),
    KRAFT(Contender.KRAFT, Contender.KRAFT_ZERO_LINGER),
    /** Where a run takes minutes, and the linger could only add to them. */
    ZERO_LINGER(Contender.KRAFT_ZERO_LINGER),
    STORES(Contender.ZOOKEEPER, Contender.ETCD),
    SERVERS(Contender.KRAFT, Contender.KRAFT_ZERO_LINGER, Contender.ZOOKEEPER, Contender.ETCD),
    ETCD(Contender.ETCD),
    JRAFT(Contender.JRAFT);

    final ImmutableList<Contender> members;

    Peers(Contender... members) {
        this.members = ImmutableList.copyOf(members);
    }
}
