/** A partitioned, replicated key-value service. Read {@code KvServer}, {@code Leader}, {@code Store}, then {@code KvClient}. */
@NullMarked
package io.quorate.examples.kv;

import org.jspecify.annotations.NullMarked;
