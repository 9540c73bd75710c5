/** The saved figures, and the table and chart that are made from them. */
@NullMarked
package io.quorate.benchmarks.report;

import org.jspecify.annotations.NullMarked;
