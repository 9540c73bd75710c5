/** The generated messages are in the packages below. This one holds what every module needs to name them in text. */
@NullMarked
package io.quorate.proto;

import org.jspecify.annotations.NullMarked;
