package dev.verba.datatype;

import dev.verba.datatype.kernel.Arithmetic;

/**
 * The predefined types: Java's, those of C on 64-bit Linux, Fortran's, and two 16-bit floats. A pair is a value and an {@code int}
 * index, laid out as C lays out such a struct.
 */
public enum Primitive {
    BYTE(Shape.SCALAR, Encoding.BITS_8, Arithmetic.UNSIGNED_BYTE),
    CHAR(Shape.SCALAR, Encoding.BITS_16, Arithmetic.UNSIGNED_SHORT),
    SHORT(Shape.SCALAR, Encoding.BITS_16, Arithmetic.SHORT),
    BOOLEAN(Shape.SCALAR, Encoding.TRUTH_8, Arithmetic.UNSIGNED_BYTE),
    INT(Shape.SCALAR, Encoding.BITS_32, Arithmetic.INT),
    LONG(Shape.SCALAR, Encoding.BITS_64, Arithmetic.LONG),
    FLOAT(Shape.SCALAR, Encoding.BITS_32, Arithmetic.FLOAT),
    DOUBLE(Shape.SCALAR, Encoding.BITS_64, Arithmetic.DOUBLE),
    PACKED(Shape.SCALAR, Encoding.BITS_8, Arithmetic.NONE),
    FLOAT_COMPLEX(Shape.COMPLEX, Encoding.BITS_32, Arithmetic.FLOAT_COMPLEX),
    DOUBLE_COMPLEX(Shape.COMPLEX, Encoding.BITS_64, Arithmetic.DOUBLE_COMPLEX),
    INT2(Shape.PAIR, Encoding.BITS_32, Arithmetic.INT_INT),
    SHORT_INT(Shape.PAIR, Encoding.BITS_16, Arithmetic.SHORT_INT),
    LONG_INT(Shape.PAIR, Encoding.BITS_64, Arithmetic.LONG_INT),
    FLOAT_INT(Shape.PAIR, Encoding.BITS_32, Arithmetic.FLOAT_INT),
    DOUBLE_INT(Shape.PAIR, Encoding.BITS_64, Arithmetic.DOUBLE_INT),

    C_CHAR(Shape.SCALAR, Encoding.BITS_8, Arithmetic.SIGNED_BYTE),
    SIGNED_CHAR(Shape.SCALAR, Encoding.BITS_8, Arithmetic.SIGNED_BYTE),
    UNSIGNED_CHAR(Shape.SCALAR, Encoding.BITS_8, Arithmetic.UNSIGNED_BYTE),
    WCHAR(Shape.SCALAR, Encoding.UNSIGNED_32_AS_16, Arithmetic.UNSIGNED_INT),
    C_SHORT(Shape.SCALAR, Encoding.BITS_16, Arithmetic.SHORT),
    UNSIGNED_SHORT(Shape.SCALAR, Encoding.BITS_16, Arithmetic.UNSIGNED_SHORT),
    C_INT(Shape.SCALAR, Encoding.BITS_32, Arithmetic.INT),
    UNSIGNED(Shape.SCALAR, Encoding.BITS_32, Arithmetic.UNSIGNED_INT),
    C_LONG(Shape.SCALAR, Encoding.SIGNED_64_AS_32, Arithmetic.LONG),
    UNSIGNED_LONG(Shape.SCALAR, Encoding.UNSIGNED_64_AS_32, Arithmetic.UNSIGNED_LONG),
    LONG_LONG_INT(Shape.SCALAR, Encoding.BITS_64, Arithmetic.LONG),
    UNSIGNED_LONG_LONG(Shape.SCALAR, Encoding.BITS_64, Arithmetic.UNSIGNED_LONG),
    LONG_DOUBLE(Shape.SCALAR, Encoding.BITS_128, Arithmetic.QUAD),
    C_BOOL(Shape.SCALAR, Encoding.TRUTH_8, Arithmetic.UNSIGNED_BYTE),
    INT8_T(Shape.SCALAR, Encoding.BITS_8, Arithmetic.SIGNED_BYTE),
    UINT8_T(Shape.SCALAR, Encoding.BITS_8, Arithmetic.UNSIGNED_BYTE),
    UINT32_T(Shape.SCALAR, Encoding.BITS_32, Arithmetic.UNSIGNED_INT),
    UINT64_T(Shape.SCALAR, Encoding.BITS_64, Arithmetic.UNSIGNED_LONG),
    AINT(Shape.SCALAR, Encoding.BITS_64, Arithmetic.LONG),
    COUNT(Shape.SCALAR, Encoding.BITS_64, Arithmetic.LONG),
    OFFSET(Shape.SCALAR, Encoding.BITS_64, Arithmetic.LONG),
    C_LONG_DOUBLE_COMPLEX(Shape.COMPLEX, Encoding.BITS_128, Arithmetic.QUAD_COMPLEX),
    CXX_BOOL(Shape.SCALAR, Encoding.TRUTH_8, Arithmetic.UNSIGNED_BYTE),
    CXX_FLOAT_COMPLEX(Shape.COMPLEX, Encoding.BITS_32, Arithmetic.FLOAT_COMPLEX),
    CXX_DOUBLE_COMPLEX(Shape.COMPLEX, Encoding.BITS_64, Arithmetic.DOUBLE_COMPLEX),
    CXX_LONG_DOUBLE_COMPLEX(Shape.COMPLEX, Encoding.BITS_128, Arithmetic.QUAD_COMPLEX),

    CHARACTER(Shape.SCALAR, Encoding.BITS_8, Arithmetic.UNSIGNED_BYTE),
    LOGICAL(Shape.SCALAR, Encoding.TRUTH_32, Arithmetic.INT),
    INTEGER(Shape.SCALAR, Encoding.BITS_32, Arithmetic.INT),
    REAL(Shape.SCALAR, Encoding.BITS_32, Arithmetic.FLOAT),
    DOUBLE_PRECISION(Shape.SCALAR, Encoding.BITS_64, Arithmetic.DOUBLE),
    COMPLEX(Shape.COMPLEX, Encoding.BITS_32, Arithmetic.FLOAT_COMPLEX),
    INTEGER1(Shape.SCALAR, Encoding.BITS_8, Arithmetic.SIGNED_BYTE),
    INTEGER2(Shape.SCALAR, Encoding.BITS_16, Arithmetic.SHORT),
    INTEGER4(Shape.SCALAR, Encoding.BITS_32, Arithmetic.INT),
    INTEGER8(Shape.SCALAR, Encoding.BITS_64, Arithmetic.LONG),
    INTEGER16(Shape.SCALAR, Encoding.BITS_128, Arithmetic.INT128),
    LOGICAL1(Shape.SCALAR, Encoding.TRUTH_8, Arithmetic.SIGNED_BYTE),
    LOGICAL2(Shape.SCALAR, Encoding.TRUTH_16, Arithmetic.SHORT),
    LOGICAL4(Shape.SCALAR, Encoding.TRUTH_32, Arithmetic.INT),
    LOGICAL8(Shape.SCALAR, Encoding.TRUTH_64, Arithmetic.LONG),
    LOGICAL16(Shape.SCALAR, Encoding.TRUTH_128, Arithmetic.INT128),
    REAL2(Shape.SCALAR, Encoding.BITS_16, Arithmetic.HALF),
    REAL4(Shape.SCALAR, Encoding.BITS_32, Arithmetic.FLOAT),
    REAL8(Shape.SCALAR, Encoding.BITS_64, Arithmetic.DOUBLE),
    REAL16(Shape.SCALAR, Encoding.BITS_128, Arithmetic.QUAD),
    COMPLEX4(Shape.COMPLEX, Encoding.BITS_16, Arithmetic.HALF_COMPLEX),
    COMPLEX8(Shape.COMPLEX, Encoding.BITS_32, Arithmetic.FLOAT_COMPLEX),
    COMPLEX16(Shape.COMPLEX, Encoding.BITS_64, Arithmetic.DOUBLE_COMPLEX),
    COMPLEX32(Shape.COMPLEX, Encoding.BITS_128, Arithmetic.QUAD_COMPLEX),
    FLOAT16(Shape.SCALAR, Encoding.BITS_16, Arithmetic.HALF),
    BFLOAT16(Shape.SCALAR, Encoding.BITS_16, Arithmetic.BRAIN_FLOAT);

    private enum Shape {
        SCALAR,
        COMPLEX,
        PAIR
    }

    private final Shape shape;
    private final int valueBytes;
    final Encoding encoding;
    final Arithmetic arithmetic;

    Primitive(Shape shape, Encoding encoding, Arithmetic arithmetic) {
        this.shape = shape;
        this.valueBytes = encoding.nativeBytes;
        this.encoding = encoding;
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

    /**
     * {@return which of Java's eight primitive types holds its values} Pairs, and numbers wider than any of those, are held
     * in bytes.
     */
    public Primitive carrier() {
        if (isPair() || valueBytes > Long.BYTES) {
            return BYTE;
        }
        if (arithmetic == Arithmetic.FLOAT || arithmetic == Arithmetic.FLOAT_COMPLEX) {
            return FLOAT;
        }
        if (arithmetic == Arithmetic.DOUBLE || arithmetic == Arithmetic.DOUBLE_COMPLEX) {
            return DOUBLE;
        }
        return switch (valueBytes) {
            case Byte.BYTES -> encoding == Encoding.TRUTH_8 ? BOOLEAN : BYTE;
            case Short.BYTES -> this == CHAR ? CHAR : SHORT;
            case Integer.BYTES -> INT;
            default -> LONG;
        };
    }
}
