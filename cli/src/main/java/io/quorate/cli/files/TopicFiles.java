package io.quorate.cli.files;

import com.google.common.collect.Maps;
import io.quorate.cli.console.CommandFailure;
import io.quorate.cli.console.ExitStatus;
import io.quorate.metadata.Refusal;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.Reason;
import io.quorate.proto.api.TopicInfo;
import io.quorate.proto.cli.TopicSpec;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** The format that {@code export} writes and {@code apply} reads. */
public final class TopicFiles {
    public static final String PARTITIONS = "partitions";
    public static final String FACTOR = "replicationFactor";
    private static final String TOPICS = "topics";
    private static final String NAME = "name";
    private static final String PROTECTED = "protected";
    private static final String CONFIGS = "configs";

    private TopicFiles() {}

    /** Kafka's brokers keep topics of their own under such names. */
    public static boolean isInternal(String topic) {
        return topic.startsWith("__");
    }

    /** These come and go with moves, and so are no part of a file. */
    public static boolean isThrottle(String key) {
        return key.equals(TopicKeys.THROTTLED_LEADERS) || key.equals(TopicKeys.THROTTLED_FOLLOWERS);
    }

    public static TopicSpec specOf(TopicInfo topic) {
        if (topic.getConfigsHidden()) {
            throw new CommandFailure(
                    ExitStatus.REFUSED,
                    Reason.TOPIC_AUTHORIZATION_FAILED.name(),
                    "You may not see the configs of topic " + topic.getName()
                            + ". An admin can grant DESCRIBE_CONFIGS with `quorate acl add`.");
        }
        var spec = TopicSpec.newBuilder()
                .setName(topic.getName())
                .setPartitions(topic.getPartitionsCount())
                .putAllConfigs(Maps.filterKeys(topic.getConfigsMap(), key -> !isThrottle(key)));
        List<Integer> factors = topic.getPartitionsList().stream()
                .map(partition -> partition.getReplicasCount() - partition.getRemovingCount())
                .distinct()
                .toList();
        if (factors.size() == 1) {
            spec.setReplicationFactor(factors.getFirst());
        }
        return (topic.getProtected() ? spec.setProtected(true) : spec).build();
    }

    public static String write(List<TopicSpec> topics) {
        var settings = DumpSettings.builder()
                .setSchema(new CoreSchema())
                .setDefaultFlowStyle(FlowStyle.BLOCK)
                .setIndicatorIndent(2)
                .setIndentWithIndicator(true)
                .setSplitLines(false)
                .build();
        return new Dump(settings)
                .dumpToString(
                        Map.of(TOPICS, topics.stream().map(TopicFiles::fieldsOf).toList()));
    }

    private static Map<String, Object> fieldsOf(TopicSpec topic) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put(NAME, topic.getName());
        fields.put(PARTITIONS, topic.getPartitions());
        if (topic.hasReplicationFactor()) {
            fields.put(FACTOR, topic.getReplicationFactor());
        }
        if (topic.getProtected()) {
            fields.put(PROTECTED, true);
        }
        if (topic.getConfigsCount() > 0) {
            fields.put(CONFIGS, new TreeMap<>(topic.getConfigsMap()));
        }
        return fields;
    }

    public static List<WantedTopic> read(Path file) {
        var yaml = new YamlFile(file);
        Node root = yaml.read();
        // What `export --json` prints has an offset, and is YAML too.
        Node topics = yaml.mapping(root, "The file", List.of(TOPICS, "offset")).get(TOPICS);
        if (topics == null) {
            throw yaml.mistake(YamlFile.lineOf(root), "The file has no 'topics:'.");
        }
        Map<String, Integer> lines = new HashMap<>();
        List<WantedTopic> wanted = new ArrayList<>();
        for (Node item : yaml.list(topics, "'topics'")) {
            wanted.add(readTopic(yaml, item));
            String name = wanted.getLast().spec().getName();
            Integer earlier = lines.put(name.replace('.', '_'), YamlFile.lineOf(item));
            if (earlier != null) {
                throw yaml.mistake(
                        YamlFile.lineOf(item),
                        "Line " + earlier + " has topic " + Refusal.quote(name)
                                + " already, if '.' is read as '_'. Keep one.");
            }
        }
        return wanted;
    }

    private static WantedTopic readTopic(YamlFile yaml, Node item) {
        var spec = TopicSpec.newBuilder();
        Map<String, String> places = new HashMap<>(Map.of("", yaml.place(YamlFile.lineOf(item))));
        yaml.mapping(item, "A topic", List.of(NAME, PARTITIONS, FACTOR, PROTECTED, CONFIGS))
                .forEach((key, node) -> {
                    places.put(key, yaml.place(YamlFile.lineOf(node)));
                    switch (key) {
                        case NAME -> spec.setName(yaml.text(node, key));
                        case PARTITIONS -> spec.setPartitions(yaml.value(int.class, node, key));
                        case FACTOR -> spec.setReplicationFactor(yaml.value(int.class, node, key));
                        case PROTECTED -> spec.setProtected(yaml.value(boolean.class, node, key));
                        default -> readConfigs(yaml, node, spec, places);
                    }
                });
        if (spec.getName().isEmpty()) {
            throw yaml.mistake(YamlFile.lineOf(item), "The topic has no name.");
        }
        return new WantedTopic(spec.build(), places);
    }

    private static void readConfigs(YamlFile yaml, Node configs, TopicSpec.Builder spec, Map<String, String> places) {
        if (YamlFile.isAbsent(configs)) {
            return;
        }
        yaml.mapping(configs, "'configs'", List.of()).forEach((key, node) -> {
            int line = YamlFile.lineOf(node);
            if (isThrottle(key)) {
                throw yaml.mistake(
                        line, key + " belongs to moves in flight. Leave it out, or use `quorate config set`.");
            }
            places.put(key, yaml.place(line));
            List<Node> items = node instanceof SequenceNode list ? list.getValue() : List.of(node);
            spec.putConfigs(
                    key,
                    items.stream()
                            .map(value -> yaml.text(value, Refusal.quote(key)))
                            .collect(Collectors.joining(",")));
        });
    }
}
