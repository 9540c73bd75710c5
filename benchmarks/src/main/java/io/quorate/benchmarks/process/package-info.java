/** Child processes with their ports and files, and waiting for them. */
@NullMarked
package io.quorate.benchmarks.process;

import org.jspecify.annotations.NullMarked;
