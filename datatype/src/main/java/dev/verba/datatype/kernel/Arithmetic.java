package dev.verba.datatype.kernel;

import org.jspecify.annotations.Nullable;

/** How a reduction reads packed bytes. Several predefined types may share one. */
public enum Arithmetic {
    NONE,
    UNSIGNED_BYTE,
    UNSIGNED_SHORT,
    SHORT,
    INT,
    LONG,
    FLOAT,
    DOUBLE,
    FLOAT_COMPLEX,
    DOUBLE_COMPLEX,
    SHORT_INT,
    INT_INT,
    LONG_INT,
    FLOAT_INT,
    DOUBLE_INT;

    /** {@return the kernel of the operator with this name in the standard, such as SUM, or null if it has none} */
    public @Nullable Kernel kernel(String operator) {
        return switch (this) {
            case NONE -> null;
            case UNSIGNED_BYTE -> UnsignedByteKernels.of(operator);
            case UNSIGNED_SHORT -> CharKernels.of(operator);
            case SHORT -> ShortKernels.of(operator);
            case INT -> IntKernels.of(operator);
            case LONG -> LongKernels.of(operator);
            case FLOAT -> FloatKernels.of(operator);
            case DOUBLE -> DoubleKernels.of(operator);
            case FLOAT_COMPLEX -> FloatComplexKernels.of(operator);
            case DOUBLE_COMPLEX -> DoubleComplexKernels.of(operator);
            case SHORT_INT -> ShortPairKernels.of(operator);
            case INT_INT -> IntPairKernels.of(operator);
            case LONG_INT -> LongPairKernels.of(operator);
            case FLOAT_INT -> FloatPairKernels.of(operator);
            case DOUBLE_INT -> DoublePairKernels.of(operator);
        };
    }
}
