/** What is measured, on which systems, and what each figure must reach. */
@NullMarked
package io.quorate.benchmarks.plan;

import org.jspecify.annotations.NullMarked;
