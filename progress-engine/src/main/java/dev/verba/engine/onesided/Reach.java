package dev.verba.engine.onesided;

import dev.verba.datatype.Primitive;
import dev.verba.datatype.Type;

/** The bytes that items of a type touch. Sums that overflow saturate, and so lie outside every window. */
final class Reach {
    private Reach() {}

    /** {@return the type that stands for any items with no gaps} */
    static Type bytes() {
        return Type.of(Primitive.BYTE);
    }

    /** {@return the offset of the lowest byte} The count is positive. */
    static long low(long offset, long count, Type type) {
        return sum(sum(offset, type.trueLowerBound()), Math.min(0, product(count - 1, type.extent())));
    }

    /** {@return the offset after the highest byte} */
    static long high(long offset, long count, Type type) {
        long firstItem = sum(offset, type.trueLowerBound() + type.trueExtent());
        return sum(firstItem, Math.max(0, product(count - 1, type.extent())));
    }

    static long product(long a, long b) {
        long low = a * b;
        return Math.multiplyHigh(a, b) == low >> 63 ? low : (a < 0) == (b < 0) ? Long.MAX_VALUE : Long.MIN_VALUE;
    }

    static long sum(long a, long b) {
        if (a == Long.MAX_VALUE || a == Long.MIN_VALUE) {
            return a;
        }
        long sum = a + b;
        boolean saturated = b == Long.MAX_VALUE || b == Long.MIN_VALUE || ((a ^ sum) & (b ^ sum)) < 0;
        return saturated ? (b < 0 ? Long.MIN_VALUE : Long.MAX_VALUE) : sum;
    }
}
