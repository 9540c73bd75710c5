package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import io.quorate.metadata.Refusal;
import io.quorate.metadata.Topic;
import io.quorate.proto.api.Reason;

/** Checks what a conditional write takes for granted. */
final class Conditions {
    private Conditions() {}

    static void requireUnchanged(Topic topic, long changedAt) {
        if (topic.changedAt() != changedAt) {
            throw new Refusal(
                    Reason.TOPIC_CHANGED,
                    "Topic " + quote(topic.name()) + " last changed at offset " + topic.changedAt() + ", not at "
                            + changedAt + ". Read it again, and retry if the write still applies.");
        }
    }
}
