/**
 * The cluster's metadata as an immutable {@link io.quorate.metadata.MetadataImage}, and all that follows from images
 * alone: replay, snapshots, deltas, changes and the answers to reads. Controllers, brokers and clients share this
 * one replay.
 *
 * <p>Decides nothing, and never touches a clock, thread, disk or socket. Any thread may read an image without a lock.
 */
@NullMarked
package io.quorate.metadata;

import org.jspecify.annotations.NullMarked;
