package dev.verba.tools.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads what a {@link NoteWriter} wrote. */
final class NoteReader {
    private final ByteBuffer bytes;

    NoteReader(byte[] note) {
        bytes = ByteBuffer.wrap(note);
    }

    long number() {
        return bytes.getLong();
    }

    int integer() {
        return (int) number();
    }

    boolean flag() {
        return bytes.get() != 0;
    }

    String text() {
        byte[] encoded = new byte[bytes.getInt()];
        bytes.get(encoded);
        return new String(encoded, UTF_8);
    }

    <T> List<T> list(Function<NoteReader, T> element) {
        List<T> values = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            values.add(element.apply(this));
        }
        return values;
    }

    <K, V> Map<K, V> map(Function<NoteReader, K> key, Function<NoteReader, V> value) {
        Map<K, V> values = new HashMap<>();
        for (int left = integer(); left > 0; left--) {
            values.put(key.apply(this), value.apply(this));
        }
        return values;
    }
}
