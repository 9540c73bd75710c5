package io.quorate.metadata;

import static com.google.common.base.Verify.verify;

import com.google.common.primitives.ImmutableIntArray;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A topic's partitions, in chunks, so that changing one copies one chunk and shares the rest. */
final class PartitionArray {
    static final PartitionArray EMPTY = new PartitionArray(new Partition[0][], 0);

    private static final int CHUNK = 64;

    /** All are full but the last, which has no spare room. */
    private final Partition[][] chunks;

    private final int size;

    private PartitionArray(Partition[][] chunks, int size) {
        this.chunks = chunks;
        this.size = size;
    }

    int size() {
        return size;
    }

    Partition get(int index) {
        Objects.checkIndex(index, size);
        return chunks[index / CHUNK][index % CHUNK];
    }

    /** The indexes at which this array has a partition that the older one has not. Shared chunks are not read. */
    ImmutableIntArray changedSince(PartitionArray older) {
        ImmutableIntArray.Builder changed = ImmutableIntArray.builder();
        for (int chunk = 0; chunk < chunks.length; chunk++) {
            if (older.holds(chunk, chunks[chunk])) {
                continue;
            }
            for (int index = chunk * CHUNK; index < Math.min(size, (chunk + 1) * CHUNK); index++) {
                if (index >= older.size || !get(index).equals(older.get(index))) {
                    changed.add(index);
                }
            }
        }
        return changed.build();
    }

    @SuppressWarnings("ReferenceEquality") // A shared chunk needs no comparing.
    private boolean holds(int position, Partition[] chunk) {
        return position < chunks.length && chunks[position] == chunk;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PartitionArray that && Arrays.deepEquals(chunks, that.chunks);
    }

    @Override
    public int hashCode() {
        return Arrays.deepHashCode(chunks);
    }

    /** Makes one changed copy, and copies each chunk at most once for it. Not to be used after {@link #finish}. */
    static final class Editor {
        private final PartitionArray base;
        private Partition[][] chunks;
        private int size;

        Editor(PartitionArray base) {
            this.base = base;
            chunks = base.chunks.clone();
            size = base.size;
        }

        int size() {
            return size;
        }

        Partition get(int index) {
            verify(index >= 0 && index < size, "no partition %s among %s", index, size);
            return chunks[index / CHUNK][index % CHUNK];
        }

        void set(int index, Partition partition) {
            int chunk = index / CHUNK;
            if (base.holds(chunk, chunks[chunk])) {
                chunks[chunk] = Arrays.copyOf(chunks[chunk], CHUNK);
            }
            chunks[chunk][index % CHUNK] = partition;
        }

        void add(Partition partition) {
            if (size % CHUNK == 0) {
                chunks = Arrays.copyOf(chunks, chunks.length + 1);
                chunks[chunks.length - 1] = new Partition[CHUNK];
            }
            set(size++, partition);
        }

        PartitionArray finish() {
            int last = chunks.length - 1;
            if (size % CHUNK != 0 && chunks[last].length == CHUNK) {
                chunks[last] = Arrays.copyOf(chunks[last], size % CHUNK);
            }
            return new PartitionArray(chunks, size);
        }
    }
}
