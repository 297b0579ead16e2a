package dev.verba.tools.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.function.BiConsumer;

/** Turns values into bytes, which a {@link NoteReader} reads in the same order. */
final class NoteWriter {
    private ByteBuffer bytes = ByteBuffer.allocate(256);

    NoteWriter number(long value) {
        room(Long.BYTES).putLong(value);
        return this;
    }

    NoteWriter flag(boolean value) {
        room(1).put((byte) (value ? 1 : 0));
        return this;
    }

    NoteWriter text(String value) {
        byte[] encoded = value.getBytes(UTF_8);
        room(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
        return this;
    }

    <T> NoteWriter list(Collection<T> values, BiConsumer<T, NoteWriter> element) {
        number(values.size());
        values.forEach(value -> element.accept(value, this));
        return this;
    }

    NoteWriter numbers(Collection<? extends Number> values) {
        return list(values, (value, out) -> out.number(value.longValue()));
    }

    <V> NoteWriter map(Map<? extends Number, V> values, BiConsumer<V, NoteWriter> element) {
        number(values.size());
        values.forEach((key, value) -> element.accept(value, number(key.longValue())));
        return this;
    }

    NoteWriter counts(Map<? extends Number, Long> values) {
        return map(values, (value, out) -> out.number(value));
    }

    byte[] array() {
        return bytes.array();
    }

    int length() {
        return bytes.position();
    }

    private ByteBuffer room(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(2 * (bytes.position() + more)).put(bytes.flip());
        }
        return bytes;
    }
}
