/** Measurements of Quorate alone. */
@NullMarked
package io.quorate.benchmarks.suites;

import org.jspecify.annotations.NullMarked;
