package io.quorate.client;

import static com.google.common.base.Preconditions.checkArgument;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Maps keys to partitions exactly as Kafka's producer does, so that both agree on where a key lives. */
public final class Partitioner {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;

    private Partitioner() {}

    public static int partition(byte[] key, int partitionCount) {
        checkArgument(partitionCount > 0, "A topic has at least one partition, not %s.", partitionCount);
        // Kafka masks the sign bit, which is not the same as taking the absolute value.
        return (murmur2(key) & Integer.MAX_VALUE) % partitionCount;
    }

    static int murmur2(byte[] key) {
        ByteBuffer bytes = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN);
        int hash = SEED ^ key.length;
        while (bytes.remaining() >= Integer.BYTES) {
            int word = bytes.getInt() * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((word ^ (word >>> 24)) * MULTIPLIER);
        }
        if (bytes.hasRemaining()) {
            for (int shift = 0; bytes.hasRemaining(); shift += Byte.SIZE) {
                hash ^= Byte.toUnsignedInt(bytes.get()) << shift;
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return hash ^ (hash >>> 15);
    }
}
