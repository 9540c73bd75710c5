package io.quorate.metadata;

import com.google.common.collect.Iterables;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.MessageLite;
import java.util.Iterator;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * One message's share of something that may be too large for one: a snapshot, or an answer. The content comes as a
 * lazy series of small items, each of which adds itself to whichever part is open.
 */
abstract class Part<T> {
    /** Short of 1 MiB by more than the largest item, which is a config of about 100 KiB. */
    private static final int FULL_BYTES = 900 * 1024;

    /** A nested message's tag and length. */
    private static final int FRAMING_BYTES = 4;

    private int bytes;

    /** At least one message, each built only when it is asked for. {@code newPart} is given the part's index. */
    static <T, P extends Part<T>> Iterator<T> pack(IntFunction<P> newPart, Iterable<Consumer<P>> content) {
        Iterator<Consumer<P>> items = content.iterator();
        return new Iterator<>() {
            private int count;

            @Override
            public boolean hasNext() {
                return count == 0 || items.hasNext();
            }

            @Override
            public T next() {
                P part = newPart.apply(count++);
                while (!part.isFull() && items.hasNext()) {
                    items.next().accept(part);
                }
                return part.build(!items.hasNext());
            }
        };
    }

    /** One item for each of the things. */
    static <P, E> Iterable<Consumer<P>> items(Iterable<E> things, BiConsumer<P, E> add) {
        return Iterables.transform(things, thing -> part -> add.accept(part, thing));
    }

    abstract T build(boolean last);

    final boolean isFull() {
        return bytes >= FULL_BYTES;
    }

    final void count(int moreBytes) {
        bytes += moreBytes;
    }

    final <M extends MessageLite> M counted(M message) {
        count(FRAMING_BYTES + message.getSerializedSize());
        return message;
    }

    final void count(Map.Entry<String, String> config) {
        count(FRAMING_BYTES
                + CodedOutputStream.computeStringSize(1, config.getKey())
                + CodedOutputStream.computeStringSize(2, config.getValue()));
    }
}
