/**
 * A broker's logic: following the log into its cache, its session with the quorum, its partitions' in-sync replicas, and
 * its metadata service. It is handed its time, randomness, links and storage, and runs on one thread.
 */
@NullMarked
package io.quorate.broker.core;

import org.jspecify.annotations.NullMarked;
