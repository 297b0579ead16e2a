package dev.verba.tools.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A note as bytes: its kind, and then its components in their order. A component is an {@code int}, a {@code long}, a
 * {@code boolean}, a string, an enum's constant, a record, or a list, set or map of those, and is never null.
 */
final class NoteCodec {
    private static final List<Class<?>> KINDS = Arrays.stream(Note.class.getPermittedSubclasses())
            .sorted(Comparator.comparing(Class::getName))
            .toList();

    private record Shape(List<RecordComponent> components, Constructor<?> constructor) {}

    private static final ClassValue<Shape> SHAPES = new ClassValue<>() {
        @Override
        protected Shape computeValue(Class<?> type) {
            // These records have only the canonical constructor.
            return new Shape(List.of(type.getRecordComponents()), type.getDeclaredConstructors()[0]);
        }
    };

    private ByteBuffer bytes;

    private NoteCodec(ByteBuffer bytes) {
        this.bytes = bytes;
    }

    static byte[] encode(Note note) {
        NoteCodec out = new NoteCodec(ByteBuffer.allocate(256));
        out.write(KINDS.indexOf(note.getClass()));
        out.write(note);
        return Arrays.copyOf(out.bytes.array(), out.bytes.position());
    }

    static Note decode(byte[] note) {
        NoteCodec in = new NoteCodec(ByteBuffer.wrap(note));
        return (Note) in.read(KINDS.get(in.bytes.getInt()));
    }

    private void write(Object value) {
        switch (value) {
            case Integer number -> room(Integer.BYTES).putInt(number);
            case Long number -> room(Long.BYTES).putLong(number);
            case Boolean flag -> room(1).put((byte) (flag ? 1 : 0));
            case String text -> {
                byte[] encoded = text.getBytes(UTF_8);
                room(Integer.BYTES + encoded.length).putInt(encoded.length).put(encoded);
            }
            case Enum<?> constant -> write(constant.ordinal());
            case Collection<?> values -> {
                write(values.size());
                values.forEach(this::write);
            }
            case Map<?, ?> map -> {
                write(map.size());
                map.forEach((key, element) -> {
                    write(key);
                    write(element);
                });
            }
            default -> writeRecord(value);
        }
    }

    private void writeRecord(Object value) {
        try {
            for (RecordComponent component : SHAPES.get(value.getClass()).components) {
                write(component.getAccessor().invoke(value));
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot encode " + value, e);
        }
    }

    private Object read(Type type) {
        if (type instanceof ParameterizedType generic) {
            return readMany(generic.getRawType(), generic.getActualTypeArguments());
        } else if (type == int.class || type == Integer.class) {
            return bytes.getInt();
        } else if (type == long.class || type == Long.class) {
            return bytes.getLong();
        } else if (type == boolean.class) {
            return bytes.get() != 0;
        } else if (type == String.class) {
            byte[] encoded = new byte[bytes.getInt()];
            bytes.get(encoded);
            return new String(encoded, UTF_8);
        }
        Class<?> plain = (Class<?>) type;
        return plain.isEnum() ? plain.getEnumConstants()[bytes.getInt()] : readRecord(SHAPES.get(plain));
    }

    private Object readMany(Type container, Type[] elements) {
        List<Object> values = new ArrayList<>();
        Map<Object, Object> map = new HashMap<>();
        for (int left = bytes.getInt(); left > 0; left--) {
            if (container == Map.class) {
                map.put(read(elements[0]), read(elements[1]));
            } else {
                values.add(read(elements[0]));
            }
        }
        return container == Map.class ? map : container == Set.class ? Set.copyOf(values) : values;
    }

    private Object readRecord(Shape shape) {
        Object[] values = new Object[shape.components.size()];
        Arrays.setAll(values, i -> read(shape.components.get(i).getGenericType()));
        try {
            return shape.constructor.newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot decode a note with " + shape.constructor, e);
        }
    }

    private ByteBuffer room(int more) {
        if (bytes.remaining() < more) {
            bytes = ByteBuffer.allocate(2 * (bytes.position() + more)).put(bytes.flip());
        }
        return bytes;
    }
}
