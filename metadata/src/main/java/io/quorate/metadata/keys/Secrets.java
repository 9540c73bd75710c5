package io.quorate.metadata.keys;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps passwords and private keys out of answers, changes and refusals. The log itself holds them in the clear. */
public final class Secrets {
    /** Stands in for a secret's value. */
    public static final String HIDDEN = "[hidden]";

    /** Parts of keys, so that a listener's or a plugin's prefix makes no difference. */
    private static final ImmutableList<String> MARKS = ImmutableList.of(
            "password",
            "secret",
            "credential",
            "jaas.config",
            "private.key",
            "keystore.key",
            "keystore.certificate.chain",
            "truststore.certificates");

    private static final Pattern KEY_AND_SEPARATOR = Pattern.compile("(?<![\\w.-])([\\w.-]++)\\s*+[=:]");

    private Secrets() {}

    public static boolean isSecret(String key) {
        return !key.startsWith(TopicKeys.FREE_PREFIX) && MARKS.stream().anyMatch(Ascii.toLowerCase(key)::contains);
    }

    /** The value as it may be shown. */
    public static String shown(String key, String value) {
        return isSecret(key) ? HIDDEN : value;
    }

    /** A misplaced argument as an error may quote it: without what follows a secret's key. */
    public static String masked(String text) {
        Matcher key = KEY_AND_SEPARATOR.matcher(text);
        while (key.find()) {
            if (isSecret(key.group(1))) {
                return text.substring(0, key.end()) + HIDDEN;
            }
        }
        return text;
    }
}
