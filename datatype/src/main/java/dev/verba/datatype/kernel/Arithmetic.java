package dev.verba.datatype.kernel;

import org.jspecify.annotations.Nullable;

/** How a reduction reads packed bytes. Several predefined types may share one. */
public enum Arithmetic {
    NONE,
    UNSIGNED_BYTE,
    UNSIGNED_SHORT,
    UNSIGNED_INT,
    UNSIGNED_LONG,
    SIGNED_BYTE,
    SHORT,
    INT,
    LONG,
    INT128,
    HALF,
    BRAIN_FLOAT,
    FLOAT,
    DOUBLE,
    QUAD,
    HALF_COMPLEX,
    FLOAT_COMPLEX,
    DOUBLE_COMPLEX,
    QUAD_COMPLEX,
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
            case UNSIGNED_INT -> isOrdering(operator) ? UnsignedIntKernels.of(operator) : IntKernels.of(operator);
            case UNSIGNED_LONG -> isOrdering(operator) ? UnsignedLongKernels.of(operator) : LongKernels.of(operator);
            case SIGNED_BYTE ->
                isOrdering(operator) ? SignedByteKernels.of(operator) : UnsignedByteKernels.of(operator);
            case SHORT -> ShortKernels.of(operator);
            case INT -> IntKernels.of(operator);
            case LONG -> LongKernels.of(operator);
            case INT128 -> SoftKernels.ofInt128(operator);
            case HALF -> HalfKernels.of(operator);
            case BRAIN_FLOAT -> BrainFloatKernels.of(operator);
            case FLOAT -> FloatKernels.of(operator);
            case DOUBLE -> DoubleKernels.of(operator);
            case QUAD -> SoftKernels.ofReal(FloatFormat.BINARY128, operator);
            case HALF_COMPLEX -> SoftKernels.ofComplex(FloatFormat.BINARY16, operator);
            case FLOAT_COMPLEX -> FloatComplexKernels.of(operator);
            case DOUBLE_COMPLEX -> DoubleComplexKernels.of(operator);
            case QUAD_COMPLEX -> SoftKernels.ofComplex(FloatFormat.BINARY128, operator);
            case SHORT_INT -> ShortPairKernels.of(operator);
            case INT_INT -> IntPairKernels.of(operator);
            case LONG_INT -> LongPairKernels.of(operator);
            case FLOAT_INT -> FloatPairKernels.of(operator);
            case DOUBLE_INT -> DoublePairKernels.of(operator);
        };
    }

    /** In two's complement, only these operations depend on the sign. */
    private static boolean isOrdering(String operator) {
        return operator.equals("MAX") || operator.equals("MIN");
    }
}
