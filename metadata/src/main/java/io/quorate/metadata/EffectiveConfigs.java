package io.quorate.metadata;

import static com.google.common.base.Verify.verifyNotNull;

import com.google.common.collect.AbstractIterator;
import com.google.common.collect.Iterables;
import com.google.common.collect.Iterators;
import io.quorate.metadata.keys.Secrets;
import io.quorate.metadata.keys.TopicKeys;
import io.quorate.proto.api.ConfigResource;
import io.quorate.proto.api.EffectiveConfig;
import io.quorate.proto.raft.Entry;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The configs that hold for a topic or a broker, inherited ones included, ordered by key. It is a read-only view that
 * costs nothing to make, and it shows secrets as they are.
 *
 * <p>A broker inherits every key from the cluster. A topic inherits Kafka's topic configs, under their broker-level
 * synonyms or else their own names, and the keys under {@code app.}; then come the built-in defaults.
 */
public final class EffectiveConfigs extends AbstractMap<String, String> {
    private record Layer(EffectiveConfig.Source source, PersistentMap<String, String> configs) {}

    private record Found(String value, EffectiveConfig.Source source) {}

    private final List<Layer> layers;

    private EffectiveConfigs(Layer... layers) {
        this.layers = List.of(layers);
    }

    /** Throws a {@link Refusal} if the image has no such resource. */
    public static Map<String, String> of(MetadataImage image, ConfigResource resource) {
        return viewOf(image, resource);
    }

    public static Map<String, String> of(MetadataImage image, Topic topic) {
        return new EffectiveConfigs(layerOf(topic), clusterLayer(image));
    }

    /** A topic's configs on one broker, whose own come between the topic's and the cluster's. */
    public static Map<String, String> of(MetadataImage image, Topic topic, int brokerId) {
        return new EffectiveConfigs(layerOf(topic), brokerLayer(image, brokerId), clusterLayer(image));
    }

    /** As a read describes them: with their sources, and with secrets hidden. */
    static Iterable<EffectiveConfig> described(MetadataImage image, ConfigResource resource) {
        EffectiveConfigs configs = viewOf(image, resource);
        return Iterables.transform(configs.keySet(), key -> {
            Found found = verifyNotNull(configs.find(key));
            return EffectiveConfig.newBuilder()
                    .setKey(key)
                    .setValue(Secrets.shown(key, found.value()))
                    .setSource(found.source())
                    .build();
        });
    }

    private static EffectiveConfigs viewOf(MetadataImage image, ConfigResource resource) {
        Lookups.configs(image, resource);
        return switch (resource.getType()) {
            case TOPIC -> new EffectiveConfigs(layerOf(Lookups.topic(image, resource.getName())), clusterLayer(image));
            case BROKER ->
                new EffectiveConfigs(brokerLayer(image, Integer.parseInt(resource.getName())), clusterLayer(image));
            case CLUSTER -> new EffectiveConfigs(clusterLayer(image));
            // Their defaults are the brokers' own.
            default -> new EffectiveConfigs();
        };
    }

    private static Layer layerOf(Topic topic) {
        return new Layer(EffectiveConfig.Source.TOPIC, topic.configs);
    }

    private static Layer brokerLayer(MetadataImage image, int id) {
        return new Layer(EffectiveConfig.Source.BROKER, image.brokerConfigs.getOrDefault(id, ImageEditor.NO_CONFIGS));
    }

    private static Layer clusterLayer(MetadataImage image) {
        return new Layer(EffectiveConfig.Source.CLUSTER, image.clusterConfigs);
    }

    private boolean isForTopic() {
        return !layers.isEmpty() && layers.get(0).source() == EffectiveConfig.Source.TOPIC;
    }

    private @Nullable Found find(String name) {
        TopicKeys.Key key = isForTopic() ? TopicKeys.named(name) : null;
        if (isForTopic() && key == null && !name.startsWith(TopicKeys.FREE_PREFIX)) {
            return null;
        }
        for (Layer layer : layers) {
            String value = layer.configs()
                    .get(key != null && layer.configs().containsKey(key.synonym()) ? key.synonym() : name);
            if (value != null) {
                return new Found(value, layer.source());
            }
        }
        return key == null || key.builtIn() == null ? null : new Found(key.builtIn(), EffectiveConfig.Source.DEFAULT);
    }

    /** In order, with repeats and with some that have no value. */
    private Iterator<String> possibleKeys() {
        List<Iterator<String>> sources = new ArrayList<>();
        for (Layer layer : layers) {
            sources.add(
                    isForTopic() ? freeKeys(layer) : layer.configs().keySet().iterator());
        }
        if (isForTopic()) {
            sources.add(TopicKeys.names().iterator());
        }
        return Iterators.mergeSorted(sources, Comparator.naturalOrder());
    }

    private static Iterator<String> freeKeys(Layer layer) {
        return StreamSupport.stream(layer.configs().from(TopicKeys.FREE_PREFIX).spliterator(), false)
                .map(Entry::getKey)
                .takeWhile(key -> key.startsWith(TopicKeys.FREE_PREFIX))
                .iterator();
    }

    @Override
    public @Nullable String get(Object key) {
        Found found = key instanceof String name ? find(name) : null;
        return found == null ? null : found.value();
    }

    @Override
    public boolean containsKey(Object key) {
        return get(key) != null;
    }

    /** Two topics' views can differ only where one of their layers has a key, which spares a walk over all the defaults. */
    @Override
    public boolean equals(@Nullable Object other) {
        if (other instanceof EffectiveConfigs that && isForTopic() && that.isForTopic()) {
            return agreesOnOwnKeys(that) && that.agreesOnOwnKeys(this);
        }
        return super.equals(other);
    }

    private boolean agreesOnOwnKeys(EffectiveConfigs other) {
        for (Layer layer : layers) {
            for (String set : layer.configs().keySet()) {
                TopicKeys.Key key = TopicKeys.inheritedFrom(set);
                String name = key == null ? set : key.name();
                if (!Objects.equals(get(name), other.get(name))) {
                    return false;
                }
            }
        }
        return true;
    }

    @Override
    public int hashCode() {
        return super.hashCode();
    }

    @Override
    public Set<Entry<String, String>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Entry<String, String>> iterator() {
                return new Entries();
            }

            @Override
            public int size() {
                return Iterators.size(iterator());
            }
        };
    }

    private final class Entries extends AbstractIterator<Entry<String, String>> {
        private final Iterator<String> keys = possibleKeys();
        private @Nullable String lastKey;

        @Override
        protected @Nullable Entry<String, String> computeNext() {
            while (keys.hasNext()) {
                String key = keys.next();
                String value = key.equals(lastKey) ? null : get(key);
                lastKey = key;
                if (value != null) {
                    return Map.entry(key, value);
                }
            }
            return endOfData();
        }
    }
}
