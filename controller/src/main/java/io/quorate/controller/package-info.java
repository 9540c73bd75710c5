/**
 * The leader's decisions: from an image, a request and the time, to records or a refusal. The rules are those of
 * Kafka's controller, and comments say where they depart from it. The way in is
 * {@link io.quorate.controller.Controller}.
 *
 * <p>Owns only what a new leader can do without: brokers' sessions, and its place in each walk over the
 * partitions. Never changes an image, and never touches a clock, thread, disk or socket, so the same calls and seed give
 * the same decisions. Called from one thread, so nothing here is synchronized.
 */
@NullMarked
package io.quorate.controller;

import org.jspecify.annotations.NullMarked;
