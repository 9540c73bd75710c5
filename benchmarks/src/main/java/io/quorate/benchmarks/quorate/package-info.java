/** Quorate, as the benchmarks start and call it. */
@NullMarked
package io.quorate.benchmarks.quorate;

import org.jspecify.annotations.NullMarked;
