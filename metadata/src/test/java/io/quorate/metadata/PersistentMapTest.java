package io.quorate.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PersistentMapTest {
    /** Keys are made of "Aa" and "BB", which have one hash code, so that many of them collide. */
    @Property(tries = 40, seed = "1")
    void everyVersionStaysEqualToATreeMap(@ForAll long seed, @ForAll boolean sorted) {
        Random random = new Random(seed);
        PersistentMap<String, Integer> map = sorted ? PersistentMap.sorted() : PersistentMap.hashed();
        TreeMap<String, Integer> model = new TreeMap<>();
        List<Map.Entry<Map<String, Integer>, Map<String, Integer>>> versions = new ArrayList<>();
        for (int i = 0; i < 600; i++) {
            String key =
                    Integer.toString(random.nextInt(200), 3).replace("0", "Aa").replace("1", "BB");
            Integer value = random.nextInt(3) == 0 ? null : i;
            map = map.withOrWithout(key, value);
            model.compute(key, (k, old) -> value);
            versions.add(Map.entry(map, new TreeMap<>(model)));
        }

        for (var version : versions) {
            assertThat(version.getKey()).isEqualTo(version.getValue());
            assertThat(version.getValue()).isEqualTo(version.getKey());
        }
        if (sorted) {
            assertThat(map.keySet()).containsExactlyElementsOf(model.keySet());
        }
    }

    @Test
    void aSortedMapCanBeReadFromAnyKey() {
        PersistentMap<Integer, Integer> map = PersistentMap.sorted();
        TreeMap<Integer, Integer> model = new TreeMap<>();
        Random random = new Random(1);
        for (int step = 0; step < 2_000; step++) {
            int from = random.nextInt(-1, 101);
            assertThat(ImmutableList.copyOf(map.from(from)))
                    .isEqualTo(List.copyOf(model.tailMap(from).entrySet()));

            int key = random.nextInt(100);
            Integer value = random.nextBoolean() ? key : null;
            map = map.withOrWithout(key, value);
            model.compute(key, (same, old) -> value);
        }
    }
}
