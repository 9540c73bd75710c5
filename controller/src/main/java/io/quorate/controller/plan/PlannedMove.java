package io.quorate.controller.plan;

import com.google.common.primitives.ImmutableIntArray;
import java.util.UUID;

/** One partition's part in a plan. With the same brokers before and after, only its leader changes. */
public record PlannedMove(UUID topicId, int index, ImmutableIntArray from, ImmutableIntArray to) {}
