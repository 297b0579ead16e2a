package dev.verba.datatype;

import dev.verba.datatype.kernel.Arithmetic;

/** The predefined types. A pair is a value and an {@code int} index, laid out as C lays out such a struct. */
public enum Primitive {
    BYTE(Shape.SCALAR, 1, Arithmetic.UNSIGNED_BYTE),
    CHAR(Shape.SCALAR, 2, Arithmetic.UNSIGNED_SHORT),
    SHORT(Shape.SCALAR, 2, Arithmetic.SHORT),
    BOOLEAN(Shape.SCALAR, 1, Arithmetic.UNSIGNED_BYTE),
    INT(Shape.SCALAR, 4, Arithmetic.INT),
    LONG(Shape.SCALAR, 8, Arithmetic.LONG),
    FLOAT(Shape.SCALAR, 4, Arithmetic.FLOAT),
    DOUBLE(Shape.SCALAR, 8, Arithmetic.DOUBLE),
    PACKED(Shape.SCALAR, 1, Arithmetic.NONE),
    FLOAT_COMPLEX(Shape.COMPLEX, 4, Arithmetic.FLOAT_COMPLEX),
    DOUBLE_COMPLEX(Shape.COMPLEX, 8, Arithmetic.DOUBLE_COMPLEX),
    INT2(Shape.PAIR, 4, Arithmetic.INT_INT),
    SHORT_INT(Shape.PAIR, 2, Arithmetic.SHORT_INT),
    LONG_INT(Shape.PAIR, 8, Arithmetic.LONG_INT),
    FLOAT_INT(Shape.PAIR, 4, Arithmetic.FLOAT_INT),
    DOUBLE_INT(Shape.PAIR, 8, Arithmetic.DOUBLE_INT);

    private enum Shape {
        SCALAR,
        COMPLEX,
        PAIR
    }

    private final Shape shape;
    private final int valueBytes;
    final Arithmetic arithmetic;

    Primitive(Shape shape, int valueBytes, Arithmetic arithmetic) {
        this.shape = shape;
        this.valueBytes = valueBytes;
        this.arithmetic = arithmetic;
    }

    /** {@return the bytes of one packed element} */
    public int size() {
        return isPair() ? valueBytes + Integer.BYTES : shape == Shape.COMPLEX ? 2 * valueBytes : valueBytes;
    }

    /** {@return the bytes from one element to the next in memory} */
    public int extent() {
        return isPair() ? 2 * alignment() : size();
    }

    /** {@return the bytes of a scalar, of one part of a complex number, or of a pair's value} */
    public int valueBytes() {
        return valueBytes;
    }

    /** {@return the alignment in bytes, which is also where a pair's index lies} */
    public int alignment() {
        return isPair() ? Math.max(valueBytes, Integer.BYTES) : valueBytes;
    }

    public boolean isPair() {
        return shape == Shape.PAIR;
    }
}
