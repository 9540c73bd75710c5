/**
 * A broker's logic: following the log into its cache, its session with the quorum, what its host is told and reports, and
 * its metadata service. It is handed its time, randomness, links and storage. It runs on the broker's thread, except for
 * {@code Briefer}, which runs on the host's, and {@code LedPartition}, which all threads share.
 */
@NullMarked
package io.quorate.broker.core;

import org.jspecify.annotations.NullMarked;
