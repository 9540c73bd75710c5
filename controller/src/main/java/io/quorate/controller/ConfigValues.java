package io.quorate.controller;

import static io.quorate.metadata.Refusal.quote;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import io.quorate.metadata.EffectiveConfigs;
import io.quorate.metadata.Lookups;
import io.quorate.metadata.MetadataImage;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.StandingRecords;
import io.quorate.metadata.keys.GroupKeys;
import io.quorate.metadata.keys.Secrets;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.metadata.keys.ValueRule;
import io.quorate.proto.api.ConfigEdit;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.Reason;
import java.util.LinkedHashSet;
import java.util.Map;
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
        boolean free = key.startsWith(TopicKeys.FREE_PREFIX);
        return switch (type) {
            case TOPIC -> free ? ValueRule.ANYTHING : TopicConfigs.ruleFor(key);
            case GROUP -> ruleAmong(GroupKeys.OF_GROUPS, key);
            case CLIENT_METRICS -> ruleAmong(GroupKeys.OF_CLIENT_METRICS, key);
            default -> free ? ValueRule.ANYTHING : ClusterConfigs.ruleFor(key);
        };
    }

    private static ValueRule ruleAmong(Map<String, ValueRule> rules, String key) {
        ValueRule rule = rules.get(key);
        if (rule == null) {
            throw invalid(quote(key) + " is not a config of that resource. The nearest is "
                    + Text.nearest(key, rules.keySet()) + ".");
        }
        return rule;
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
        if (StandingRecords.holdConfigsOf(resource)) {
            return Lookups.configs(tip, resource).get(key);
        }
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
        int bytes = Utf8.encodedLength(value);
        if (bytes > Limits.MAX_CONFIG_VALUE_BYTES) {
            throw invalid("The value of " + quote(key) + " has " + bytes + " bytes. Use at most "
                    + Limits.MAX_CONFIG_VALUE_BYTES + ".");
        }
    }

    static Refusal invalid(String message) {
        return new Refusal(Reason.INVALID_CONFIG, message);
    }
}
