/** KRaft, ZooKeeper and etcd, as the benchmarks start and call them. */
@NullMarked
package io.quorate.benchmarks.peers;

import org.jspecify.annotations.NullMarked;
