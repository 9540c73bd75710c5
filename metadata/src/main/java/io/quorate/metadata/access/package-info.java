/** Who may make which call and see which part of an answer, by role and by the image's ACLs. */
@NullMarked
package io.quorate.metadata.access;

import org.jspecify.annotations.NullMarked;
