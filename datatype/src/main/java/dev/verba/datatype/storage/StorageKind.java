package dev.verba.datatype.storage;

import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** The kinds of memory. They are ints, because a reference stored in a long-lived object costs a fence under G1. The low two bits are the logarithm of an array element's size. */
public final class StorageKind {
    public static final int NATIVE = 0;
    public static final int BYTE = 4;
    public static final int SHORT = 1;
    public static final int CHAR = 5;
    public static final int INT = 2;
    public static final int FLOAT = 6;
    public static final int LONG = 3;
    public static final int DOUBLE = 7;
    public static final int BOOLEAN = 8;
    /** Memory in foreign byte order, or a read-only heap buffer, which hides its array. */
    public static final int VIEW = 12;

    /** Arrays end to end: see {@link Chain}. */
    public static final int CHAIN = 24;

    /** Off-heap memory that another thread can free at any moment, so that only the JDK's accesses may touch it. */
    public static final int CHECKED = 16;

    /** A box within a nested array: see {@link RowBox}. */
    public static final int ROWS = 20;

    private StorageKind() {}

    static boolean isArray(int kind) {
        return kind != NATIVE && kind < VIEW;
    }

    /** {@return the base-2 logarithm of an array element's size} */
    static int shift(int kind) {
        return kind & 3;
    }

    /** {@return the kind of a primitive array, or -1 for any other object} */
    static int ofArray(@Nullable Object object) {
        // Not a pattern switch, which would spin a class at start-up.
        if (object instanceof double[]) {
            return DOUBLE;
        } else if (object instanceof int[]) {
            return INT;
        } else if (object instanceof byte[]) {
            return BYTE;
        } else if (object instanceof float[]) {
            return FLOAT;
        } else if (object instanceof long[]) {
            return LONG;
        } else if (object instanceof short[]) {
            return SHORT;
        } else if (object instanceof char[]) {
            return CHAR;
        } else if (object instanceof boolean[]) {
            return BOOLEAN;
        }
        return -1;
    }

    /** {@return the kind of an array of this primitive type} */
    static int ofElement(Class<?> primitive) {
        return ofArray(Array.newInstance(primitive, 0));
    }

    static Storage storage(int kind) {
        return switch (kind) {
            case NATIVE -> NativeStorage.INSTANCE;
            case BYTE -> ByteStorage.INSTANCE;
            case SHORT -> ShortStorage.INSTANCE;
            case CHAR -> CharStorage.INSTANCE;
            case INT -> IntStorage.INSTANCE;
            case FLOAT -> FloatStorage.INSTANCE;
            case LONG -> LongStorage.INSTANCE;
            case DOUBLE -> DoubleStorage.INSTANCE;
            case BOOLEAN -> BooleanStorage.INSTANCE;
            case CHAIN -> ChainStorage.INSTANCE;
            case CHECKED -> CheckedStorage.INSTANCE;
            case ROWS -> RowBoxStorage.INSTANCE;
            default -> ViewStorage.INSTANCE;
        };
    }
}
