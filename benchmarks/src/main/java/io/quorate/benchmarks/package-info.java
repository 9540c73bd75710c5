/** Runs each session in a driver process of its own, and reports on the figures that they save. */
@NullMarked
package io.quorate.benchmarks;

import org.jspecify.annotations.NullMarked;
