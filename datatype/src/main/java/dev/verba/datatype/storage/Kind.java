package dev.verba.datatype.storage;

/** The kinds of memory. They are ints, because a reference stored in a long-lived object costs a fence under G1. */
public final class Kind {
    public static final int NATIVE = 0;
    public static final int BYTE = 1;
    public static final int SHORT = 2;
    public static final int CHAR = 3;
    public static final int INT = 4;
    public static final int FLOAT = 5;
    public static final int LONG = 6;
    public static final int DOUBLE = 7;
    public static final int BOOLEAN = 8;
    /** Memory in foreign byte order, or a read-only heap buffer, which hides its array. */
    public static final int VIEW = 9;

    private Kind() {}

    static boolean isArray(int kind) {
        return kind != NATIVE && kind != VIEW;
    }

    /** {@return the base-2 logarithm of an array element's size} */
    static int shift(int kind) {
        return switch (kind) {
            case SHORT, CHAR -> 1;
            case INT, FLOAT -> 2;
            case LONG, DOUBLE -> 3;
            default -> 0;
        };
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
            default -> ViewStorage.INSTANCE;
        };
    }
}
