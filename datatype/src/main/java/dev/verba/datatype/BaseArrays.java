package dev.verba.datatype;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;

/** Copies whole byte buffers to and from arrays of a datatype's base type. */
public final class BaseArrays {
    private static final Plan BYTES = Type.of(Primitive.BYTE).compile();

    private BaseArrays() {}

    public static Object newArray(Primitive base, int length) {
        return Array.newInstance(elementClass(base), length);
    }

    public static Object copyOf(ByteBuffer bytes, Primitive base) {
        Object array = newArray(base, bytes.capacity() / base.valueBytes());
        copy(bytes, array, bytes.capacity() / base.valueBytes() * base.valueBytes());
        return array;
    }

    public static void copyBack(Object array, ByteBuffer bytes, Primitive base) {
        copy(array, bytes, Array.getLength(array) * base.valueBytes());
    }

    private static Class<?> elementClass(Primitive base) {
        return switch (base) {
            case BOOLEAN -> boolean.class;
            case CHAR -> char.class;
            case FLOAT, FLOAT_COMPLEX -> float.class;
            case DOUBLE, DOUBLE_COMPLEX -> double.class;
            default ->
                switch (base.valueBytes()) {
                    case Short.BYTES -> short.class;
                    case Integer.BYTES -> int.class;
                    case Long.BYTES -> long.class;
                    default -> byte.class;
                };
        };
    }

    private static void copy(Object from, Object to, int bytes) {
        Cursor source = new Cursor();
        Cursor target = new Cursor();
        source.open(from, bytes, BYTES, false);
        target.open(to, bytes, BYTES, true);
        target.copyFrom(source, bytes);
    }
}
