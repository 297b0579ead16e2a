package mpi.datatype;

import dev.verba.datatype.kernel.FloatFormat;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Reads and writes the binary128 numbers of {@code MPI.LONG_DOUBLE}, in native order whatever the buffer's order. */
public final class LongDouble {
    /** The size of one number. */
    public static final int BYTES = 16;

    private LongDouble() {}

    /** {@return the {@code double} nearest to a number} The index counts numbers. */
    public static double get(ByteBuffer buffer, int index) {
        ByteBuffer number = numberAt(buffer, index);
        byte[] digits = new byte[BYTES];
        for (int i = 0; i < BYTES; i++) {
            digits[i] = number.get(placeOf(i));
        }
        BigInteger bits = FloatFormat.BINARY128.convert(new BigInteger(1, digits), FloatFormat.BINARY64);
        return Double.longBitsToDouble(bits.longValue());
    }

    /** Stores a value, which is exact. The index counts numbers. */
    public static void put(ByteBuffer buffer, int index, double value) {
        ByteBuffer number = numberAt(buffer, index);
        BigInteger narrow = new BigInteger(Long.toUnsignedString(Double.doubleToRawLongBits(value)));
        BigInteger bits = FloatFormat.BINARY64.convert(narrow, FloatFormat.BINARY128);
        for (int i = 0; i < BYTES; i++) {
            number.put(placeOf(i), bits.shiftRight(Byte.SIZE * (BYTES - 1 - i)).byteValue());
        }
    }

    private static ByteBuffer numberAt(ByteBuffer buffer, int index) {
        return buffer.slice(Math.multiplyExact(index, BYTES), BYTES);
    }

    /** {@return where a byte lies, counted from the most significant} */
    private static int placeOf(int digit) {
        return ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN) ? digit : BYTES - 1 - digit;
    }
}
