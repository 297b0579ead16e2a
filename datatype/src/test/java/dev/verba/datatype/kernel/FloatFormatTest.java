package dev.verba.datatype.kernel;

import static dev.verba.datatype.kernel.FloatFormat.BINARY128;
import static dev.verba.datatype.kernel.FloatFormat.BINARY64;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** One code serves every format, so the hardware's binary64 can judge it. */
class FloatFormatTest {
    private static final double[] SPECIAL = {
        0,
        1,
        0.5,
        1.5,
        Double.MIN_VALUE,
        Double.MIN_NORMAL,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NaN,
        0x1p-53
    };

    @Test
    void agreesWithTheHardware() {
        Random random = new Random(61);
        for (int i = 0; i < 20_000; i++) {
            double a = draw(random);
            double b = draw(random);
            assertEquals(a + b, value(BINARY64.add(bits(a), bits(b))));
            assertEquals(a * b, value(BINARY64.multiply(bits(a), bits(b))));
            assertEquals(Math.max(a, b), value(BINARY64.max(bits(a), bits(b))));
            assertEquals(Math.min(a, b), value(BINARY64.min(bits(a), bits(b))));
            // Binary128 holds a product of doubles exactly.
            BigInteger wide =
                    BINARY128.multiply(BINARY64.convert(bits(a), BINARY128), BINARY64.convert(bits(b), BINARY128));
            assertEquals(a * b, value(BINARY128.convert(wide, BINARY64)));
        }
    }

    private static double draw(Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> SPECIAL[random.nextInt(SPECIAL.length)] * (random.nextBoolean() ? 1 : -1);
            case 1 -> Double.longBitsToDouble(random.nextLong());
            case 2 -> Double.longBitsToDouble(random.nextLong() >>> random.nextInt(10, 64));
            default -> random.nextGaussian();
        };
    }

    private static BigInteger bits(double value) {
        return new BigInteger(Long.toUnsignedString(Double.doubleToRawLongBits(value)));
    }

    private static double value(BigInteger bits) {
        return Double.longBitsToDouble(bits.longValue());
    }
}
