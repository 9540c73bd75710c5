/** Works out the moves that reach a goal. A pure function of one image, so any thread may run it. */
@NullMarked
package io.quorate.controller.plan;

import org.jspecify.annotations.NullMarked;
