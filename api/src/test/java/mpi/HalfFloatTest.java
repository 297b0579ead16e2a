package mpi;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import mpi.datatype.BFloat16;
import mpi.junit.MpiTest;
import org.junit.jupiter.api.Test;

class HalfFloatTest {
    private static final int SIGN = 0x8000;

    @MpiTest(ranks = 2)
    void float16RoundsToNearestEven(Intracomm world) {
        check(world, MPI.FLOAT16, 0x7C00, 0x1p16, bits -> Float.float16ToFloat((short) bits));
    }

    @MpiTest(ranks = 2)
    void bfloat16RoundsToNearestEven(Intracomm world) {
        check(world, MPI.BFLOAT16, 0x7F80, 0x1p128, bits -> Float.intBitsToFloat(bits << 16));
    }

    /** Meets every bit pattern with one that is near it or far from it, and rounds by searching the format's numbers. */
    private static void check(
            Intracomm world, Datatype type, int infinity, double pastLargest, IntToDoubleFunction value) {
        double[] numbers = IntStream.rangeClosed(0, infinity).mapToDouble(value).toArray();
        numbers[infinity] = pastLargest;
        SplittableRandom random = new SplittableRandom(1);
        short[][] operands = new short[2][1 << 16];
        for (int i = 0; i < operands[0].length; i++) {
            operands[0][i] = (short) i;
            operands[1][i] = (short) (i + random.nextInt(1 << random.nextInt(17)));
        }
        Map<Op, DoubleBinaryOperator> exact = new LinkedHashMap<>();
        exact.put(MPI.SUM, Double::sum);
        exact.put(MPI.PROD, (a, b) -> a * b);
        exact.put(MPI.MAX, Math::max);
        exact.put(MPI.MIN, Math::min);
        exact.forEach((op, arithmetic) -> {
            short[] result = operands[world.getRank()].clone();
            world.allReduce(Span.of(result, type), op);
            for (int i = 0; i < result.length; i++) {
                double wide = arithmetic.applyAsDouble(
                        value.applyAsDouble(operands[0][i]), value.applyAsDouble(operands[1][i]));
                double expected = Double.isNaN(wide) ? wide : value.applyAsDouble(nearest(numbers, wide));
                if (Double.compare(expected, value.applyAsDouble(result[i])) != 0) {
                    assertEquals(expected, value.applyAsDouble(result[i]), "operands " + i + " and " + operands[1][i]);
                }
            }
        });
    }

    private static int nearest(double[] numbers, double wide) {
        int sign = Double.compare(wide, 0.0) < 0 ? SIGN : 0;
        double size = Math.min(Math.abs(wide), numbers[numbers.length - 1]);
        int found = Arrays.binarySearch(numbers, size);
        if (found >= 0) {
            return sign | found;
        }
        int above = -found - 1;
        double middle = (numbers[above - 1] + numbers[above]) / 2;
        return sign | (size > middle || (size == middle && above % 2 == 0) ? above : above - 1);
    }

    @Test
    void aNanWhosePayloadIsDroppedStaysANan() {
        assertTrue(Float.isNaN(BFloat16.toFloat(BFloat16.fromFloat(Float.intBitsToFloat(0x7F800001)))));
        assertTrue(Float.isNaN(BFloat16.toFloat(BFloat16.fromFloat(Float.intBitsToFloat(0xFFFFFFFF)))));
        assertEquals(1f, BFloat16.toFloat(BFloat16.fromFloat(1 + 0x1p-8f)));
        assertEquals(1 + 0x1p-6f, BFloat16.toFloat(BFloat16.fromFloat(1 + 0x3p-8f)));
    }
}
