/**
 * What is known of config keys: their defaults, their other names, the values they take and which are secret. Knows
 * nothing of images.
 */
@NullMarked
package io.quorate.metadata.keys;

import org.jspecify.annotations.NullMarked;
