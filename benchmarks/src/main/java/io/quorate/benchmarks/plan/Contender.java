package io.quorate.benchmarks.plan;

/** A system under measurement. */
public enum Contender {
    QUORATE("Quorate"),
    KRAFT("KRaft"),
    KRAFT_ZERO_LINGER("KRaft, zero linger"),
    ZOOKEEPER("ZooKeeper"),
    ETCD("etcd"),
    JRAFT("SOFAJRaft");

    private final String title;

    Contender(String title) {
        this.title = title;
    }

    public String title() {
        return title;
    }
}
