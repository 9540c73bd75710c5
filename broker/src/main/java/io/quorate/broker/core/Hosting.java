package io.quorate.broker.core;

import io.quorate.broker.host.Host;
import java.util.concurrent.Executor;

/**
 * A broker's host, and how it is run.
 *
 * @param thread runs its tasks one at a time, in order
 * @param callbackLimitMs how long one callback may take before the broker asks to be fenced
 */
public record Hosting(Host host, Executor thread, long callbackLimitMs) {}
