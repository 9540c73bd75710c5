/** The work that is the same for every system, and what it asks of a system. */
@NullMarked
package io.quorate.benchmarks.work;

import org.jspecify.annotations.NullMarked;
