package io.quorate.metadata;

import io.quorate.proto.api.Failure;
import io.quorate.proto.api.Reason;

/** A request that cannot be granted, and changed nothing. It is an expected answer, so it has no stack trace. */
public final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_QUOTED_CHARS = 80;

    private final Failure failure;

    /** The message is one line that names the cause and the remedy, and {@link #quote}s whatever a user wrote. */
    public Refusal(Reason reason, String message) {
        this(reason, message, 0);
    }

    public Refusal(Reason reason, String message, long retryAfterMs) {
        super(message, null, false, false);
        failure = Failure.newBuilder()
                .setReason(reason)
                .setMessage(message)
                .setRetryAfterMs(retryAfterMs)
                .build();
    }

    public Failure failure() {
        return failure;
    }

    /** A user's text in quotes, shortened and escaped to printable ASCII, so that no log or terminal acts on it. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("'");
        for (int i = 0; i < Math.min(text.length(), MAX_QUOTED_CHARS); i++) {
            char c = text.charAt(i);
            if (c == '\'' || c == '\\') {
                quoted.append('\\').append(c);
            } else if (c >= ' ' && c <= '~') {
                quoted.append(c);
            } else {
                quoted.append("\\u%04x".formatted((int) c));
            }
        }
        return quoted.append(text.length() > MAX_QUOTED_CHARS ? "'..." : "'").toString();
    }
}
