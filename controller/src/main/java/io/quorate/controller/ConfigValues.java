package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.CharMatcher;
import io.quorate.metadata.EffectiveConfigs;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.keys.Secrets;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns one edit into the value that its key is to have, or refuses it. */
final class ConfigValues {
    /** Printable ASCII, less what would make {@code KEY=VALUE} ambiguous. */
    private static final CharMatcher KEY_CHARS =
            CharMatcher.inRange('!', '~').and(CharMatcher.isNot('=')).precomputed();

    private ConfigValues() {}

    /** Null to unset the key. */
    static @Nullable String after(MetadataImage tip, ConfigResource resource, ConfigEdit edit) {
        String key = edit.getKey();
        requireKey(key);
        if (!edit.hasValue() && edit.getOperation() == ConfigEdit.Operation.SET) {
            return null;
        }
        requireShort(key, edit.getValue());
        ValueRule rule = ruleFor(resource.getType(), key);
        String value = switch (edit.getOperation()) {
            case SET -> edit.getValue();
            case APPEND, SUBTRACT -> editedList(tip, resource, edit, rule);
            case UNRECOGNIZED ->
                throw new Refusal(
                        Reason.INVALID_REQUEST,
                        "The edit of " + quote(key) + " has an unknown operation. Upgrade the quorum.");
        };
        if (!rule.accepts(value)) {
            throw invalid(
                    quote(Secrets.shown(key, value)) + " is not a value for " + key + ". Use " + rule.expected() + ".");
        }
        if (value.equals(Secrets.HIDDEN) && Secrets.isSecret(key)) {
            throw invalid(Secrets.HIDDEN + " only stands in for the value of " + quote(key)
                    + ". Give the real one, or leave the key out.");
        }
        return value;
    }

    private static ValueRule ruleFor(ConfigResource.Type type, String key) {
        if (key.startsWith(TopicKeys.FREE_PREFIX)) {
            return ValueRule.ANYTHING;
        }
        return type == ConfigResource.Type.TOPIC ? TopicConfigs.ruleFor(key) : ClusterConfigs.ruleFor(key);
    }

    private static String editedList(MetadataImage tip, ConfigResource resource, ConfigEdit edit, ValueRule rule) {
        String key = edit.getKey();
        if (!rule.isList() || Secrets.isSecret(key)) {
            throw invalid(quote(key) + " is not a list, so nothing can be appended or subtracted. Set it instead.");
        }
        if (!edit.hasValue()) {
            throw invalid("The edit of " + quote(key) + " has no items to append or subtract. Give them as its value.");
        }
        Set<String> items = new LinkedHashSet<>(ValueRule.items(present(tip, resource, key)));
        ValueRule.items(edit.getValue())
                .forEach(edit.getOperation() == ConfigEdit.Operation.APPEND ? items::add : items::remove);
        String value = String.join(",", items);
        requireShort(key, value);
        return value;
    }

    /** A list is edited as it holds now, even if that is by inheritance or by default. */
    private static @Nullable String present(MetadataImage tip, ConfigResource resource, String key) {
        String value = EffectiveConfigs.of(tip, resource).get(key);
        TopicKeys.Key known = TopicKeys.inheritedFrom(key);
        return value == null && known != null ? known.builtIn() : value;
    }

    private static void requireKey(String key) {
        if (!Text.isMadeOf(KEY_CHARS, Limits.MAX_CONFIG_KEY_CHARS, key)) {
            // What follows an equals sign is a misplaced value, and may be a secret.
            String shown = key.contains("=") ? key.substring(0, key.indexOf('=') + 1) : key;
            throw invalid(quote(shown) + " is not a config key. Use 1 to " + Limits.MAX_CONFIG_KEY_CHARS
                    + " printable ASCII characters, with no space or '='.");
        }
    }

    private static void requireShort(String key, String value) {
        if (value.length() > Limits.MAX_CONFIG_VALUE_CHARS) {
            throw invalid("The value of " + quote(key) + " has " + value.length() + " characters. Use at most "
                    + Limits.MAX_CONFIG_VALUE_CHARS + ".");
        }
    }

    static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_CONFIG, message);
    }
}
