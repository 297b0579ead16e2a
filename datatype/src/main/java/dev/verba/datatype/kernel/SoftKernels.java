package dev.verba.datatype.kernel;

import dev.verba.datatype.memory.NativeMemory;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The operations on numbers that Java has no arithmetic for. They go through {@link BigInteger}, and so allocate. */
final class SoftKernels {
    private static final boolean BIG_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN);
    private static final int INT128_BYTES = 16;
    private static final int INT128_SIGN = 127;

    private SoftKernels() {}

    static @Nullable Kernel ofInt128(String operator) {
        BinaryOperator<BigInteger> operation = switch (operator) {
            // With its sign bit flipped, a signed number sorts as an unsigned one.
            case "MAX" ->
                (a, b) -> a.flipBit(INT128_SIGN).max(b.flipBit(INT128_SIGN)).flipBit(INT128_SIGN);
            case "MIN" ->
                (a, b) -> a.flipBit(INT128_SIGN).min(b.flipBit(INT128_SIGN)).flipBit(INT128_SIGN);
            case "SUM" -> BigInteger::add;
            case "PROD" -> BigInteger::multiply;
            case "LAND" -> (a, b) -> BigInteger.valueOf(a.signum() & b.signum());
            case "LOR" -> (a, b) -> BigInteger.valueOf(a.signum() | b.signum());
            case "LXOR" -> (a, b) -> BigInteger.valueOf(a.signum() ^ b.signum());
            case "BAND" -> BigInteger::and;
            case "BOR" -> BigInteger::or;
            case "BXOR" -> BigInteger::xor;
            default -> null;
        };
        return operation == null ? null : new Elementwise(INT128_BYTES, operation);
    }

    static @Nullable Kernel ofReal(FloatFormat format, String operator) {
        return switch (operator) {
            case "MAX" -> new Elementwise(format.bytes(), format::max);
            case "MIN" -> new Elementwise(format.bytes(), format::min);
            case "SUM" -> new Elementwise(format.bytes(), format::add);
            case "PROD" -> new Elementwise(format.bytes(), format::multiply);
            default -> null;
        };
    }

    static @Nullable Kernel ofComplex(FloatFormat format, String operator) {
        return switch (operator) {
            case "SUM" -> ofReal(format, operator);
            case "PROD" -> new ComplexProduct(format);
            default -> null;
        };
    }

    /** {@return the bits as an unsigned number} */
    private static BigInteger get(long address, int width) {
        byte[] digits = new byte[width];
        for (int i = 0; i < width; i++) {
            digits[i] = NativeMemory.getByte(address + (BIG_ENDIAN ? i : width - 1 - i));
        }
        return new BigInteger(1, digits);
    }

    /** Stores the low bits. */
    private static void put(long address, int width, BigInteger bits) {
        byte[] digits = bits.setBit(Byte.SIZE * width).toByteArray();
        for (int i = 0; i < width; i++) {
            NativeMemory.putByte(address + (BIG_ENDIAN ? i : width - 1 - i), digits[digits.length - width + i]);
        }
    }

    private static final class Elementwise extends Kernel {
        private final int width;
        private final BinaryOperator<BigInteger> operation;

        Elementwise(int width, BinaryOperator<BigInteger> operation) {
            this.width = width;
            this.operation = operation;
        }

        @Override
        public void combine(long incoming, long local, long target, long bytes) {
            for (long at = 0; at < bytes; at += width) {
                put(target + at, width, operation.apply(get(incoming + at, width), get(local + at, width)));
            }
        }
    }

    private static final class ComplexProduct extends Kernel {
        private final FloatFormat format;

        ComplexProduct(FloatFormat format) {
            this.format = format;
        }

        @Override
        public void combine(long incoming, long local, long target, long bytes) {
            int width = format.bytes();
            for (long at = 0; at < bytes; at += 2L * width) {
                BigInteger a = get(incoming + at, width);
                BigInteger b = get(incoming + at + width, width);
                BigInteger c = get(local + at, width);
                BigInteger d = get(local + at + width, width);
                put(target + at, width, format.add(format.multiply(a, c), format.negate(format.multiply(b, d))));
                put(target + at + width, width, format.add(format.multiply(a, d), format.multiply(b, c)));
            }
        }
    }
}
