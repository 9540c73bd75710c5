package io.quorate.jepsen.real;

import static com.google.common.base.Verify.verify;

import com.google.common.base.Splitter;
import io.quorate.proto.api.Acl;
import io.quorate.proto.api.Acl.Operation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules as docs/security.md states them, so that the page and the code cannot drift apart. */
final class AccessRules {
    static final Map<String, String> BY_RPC = table("| RPC |");
    static final Map<String, String> BY_REQUEST = table("| Request |");

    private static final Pattern QUOTED = Pattern.compile("`([^`]+)`");
    private static final Pattern ACL_RULE =
            Pattern.compile("`(\\w+)` on the (topic or the cluster|topic|cluster|resource)(, for each that is named)?");

    private AccessRules() {}

    /** The role that the rule asks for, or null. */
    static String roleIn(String rule) {
        Matcher role = QUOTED.matcher(rule);
        return rule.startsWith("The role") && role.find() ? role.group(1) : null;
    }

    /** Whether a user with just that ACL may make a request about the topic {@code orders}, or else about the cluster. */
    static boolean allows(String rule, Acl acl, boolean aboutTopic) {
        if (roleIn(rule) != null) {
            return false;
        }
        if (rule.equals("Nothing") || rule.startsWith("Any ACL")) {
            return true;
        }
        Matcher needs = ACL_RULE.matcher(rule);
        verify(needs.matches(), "cannot read the rule: %s", rule);
        boolean onCluster = acl.getResourceType() == Acl.ResourceType.CLUSTER;
        boolean onTopic = acl.getName().equals("orders");
        return implies(acl.getOperation(), Operation.valueOf(needs.group(1)))
                && switch (needs.group(2)) {
                    case "topic" -> onTopic;
                    case "cluster" -> onCluster;
                    case "resource" -> aboutTopic ? onTopic : onCluster;
                    default -> onTopic || onCluster;
                };
    }

    private static boolean implies(Operation held, Operation needed) {
        return held == needed
                || held == Operation.ALL
                || (needed == Operation.DESCRIBE_CONFIGS && held == Operation.ALTER_CONFIGS)
                || (needed == Operation.DESCRIBE
                        && Set.of(Operation.READ, Operation.WRITE, Operation.DELETE, Operation.ALTER)
                                .contains(held));
    }

    private static Map<String, String> table(String heading) {
        var rules = new TreeMap<String, String>();
        try {
            Files.readAllLines(Path.of("../docs/security.md")).stream()
                    .dropWhile(line -> !line.startsWith(heading))
                    .skip(2)
                    .takeWhile(line -> line.startsWith("|"))
                    .forEach(line -> {
                        List<String> cells = Splitter.on('|').trimResults().splitToList(line);
                        Splitter.on(", ")
                                .split(cells.get(1).replace("`", ""))
                                .forEach(name -> rules.put(name, cells.get(2)));
                    });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rules;
    }
}
