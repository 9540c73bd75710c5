/** Consensus libraries with nothing on top, each driven inside its leader's process. */
@NullMarked
package io.quorate.benchmarks.library;

import org.jspecify.annotations.NullMarked;
