package dev.verba.datatype.kernel;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import java.math.BigInteger;

/**
 * IEEE 754 arithmetic in software, for the formats that Java lacks. A number is its bits as an unsigned integer. Each
 * result is worked out exactly and rounded once, to nearest even. Slow.
 */
public record FloatFormat(int exponentBits, int fractionBits) {
    public static final FloatFormat BINARY16 = new FloatFormat(5, 10);
    public static final FloatFormat BINARY64 = new FloatFormat(11, 52);
    public static final FloatFormat BINARY128 = new FloatFormat(15, 112);

    int bytes() {
        return (signBit() + 1) / Byte.SIZE;
    }

    BigInteger add(BigInteger a, BigInteger b) {
        if (isNaN(a) || isNaN(b) || (isInfinite(a) && b.equals(negate(a)))) {
            return nan();
        }
        if (isInfinite(a) || isInfinite(b)) {
            return isInfinite(a) ? a : b;
        }
        int scale = Math.min(scale(a), scale(b));
        BigInteger sum = signedAt(scale, a).add(signedAt(scale, b));
        return round(sum.signum() == 0 ? isNegative(a) && isNegative(b) : sum.signum() < 0, sum.abs(), scale);
    }

    BigInteger multiply(BigInteger a, BigInteger b) {
        boolean negative = isNegative(a) != isNegative(b);
        BigInteger product = significand(a).multiply(significand(b));
        if (isNaN(a) || isNaN(b)) {
            return nan();
        }
        if (isInfinite(a) || isInfinite(b)) {
            return product.signum() == 0 ? nan() : signed(negative, infinity());
        }
        return round(negative, product, scale(a) + scale(b));
    }

    /** A NaN beats any number, and -0 is below 0. */
    BigInteger max(BigInteger a, BigInteger b) {
        return isNaN(a) || (!isNaN(b) && rank(a).compareTo(rank(b)) >= 0) ? a : b;
    }

    BigInteger min(BigInteger a, BigInteger b) {
        return negate(max(negate(a), negate(b)));
    }

    BigInteger negate(BigInteger a) {
        return a.flipBit(signBit());
    }

    /** {@return the nearest number in the other format} */
    public BigInteger convert(BigInteger a, FloatFormat to) {
        if (isNaN(a)) {
            return to.nan();
        }
        return isInfinite(a)
                ? to.signed(isNegative(a), to.infinity())
                : to.round(isNegative(a), significand(a), scale(a));
    }

    /** {@return the number nearest to magnitude × 2^scale} */
    private BigInteger round(boolean negative, BigInteger magnitude, int scale) {
        if (magnitude.signum() == 0) {
            return signed(negative, ZERO);
        }
        int newScale = Math.max(leastScale(), scale + magnitude.bitLength() - 1 - fractionBits);
        int dropped = newScale - scale;
        BigInteger kept = magnitude.shiftRight(dropped);
        if (dropped > 0
                && magnitude.testBit(dropped - 1)
                && (magnitude.getLowestSetBit() < dropped - 1 || kept.testBit(0))) {
            kept = kept.add(ONE);
        }
        // The leading 1, and any carry from the rounding, add themselves to the exponent.
        BigInteger bits = BigInteger.valueOf((long) newScale - leastScale())
                .shiftLeft(fractionBits)
                .add(kept);
        return signed(negative, bits.min(infinity()));
    }

    private int signBit() {
        return exponentBits + fractionBits;
    }

    private int leastScale() {
        return 2 - (1 << (exponentBits - 1)) - fractionBits;
    }

    private BigInteger infinity() {
        return BigInteger.valueOf((1L << exponentBits) - 1).shiftLeft(fractionBits);
    }

    private BigInteger nan() {
        return infinity().setBit(fractionBits - 1);
    }

    private BigInteger signed(boolean negative, BigInteger magnitude) {
        return negative ? negate(magnitude) : magnitude;
    }

    private boolean isNegative(BigInteger a) {
        return a.testBit(signBit());
    }

    private BigInteger abs(BigInteger a) {
        return a.clearBit(signBit());
    }

    private boolean isInfinite(BigInteger a) {
        return abs(a).equals(infinity());
    }

    private boolean isNaN(BigInteger a) {
        return abs(a).compareTo(infinity()) > 0;
    }

    /** {@return an integer that sorts as the number does} */
    private BigInteger rank(BigInteger a) {
        return isNegative(a) ? abs(a).not() : a;
    }

    /** A finite number is ± significand × 2^scale. */
    private int scale(BigInteger a) {
        return leastScale() + Math.max(0, abs(a).shiftRight(fractionBits).intValue() - 1);
    }

    private BigInteger significand(BigInteger a) {
        return abs(a).subtract(
                        BigInteger.valueOf((long) scale(a) - leastScale()).shiftLeft(fractionBits));
    }

    private BigInteger signedAt(int scale, BigInteger a) {
        BigInteger magnitude = significand(a).shiftLeft(scale(a) - scale);
        return isNegative(a) ? magnitude.negate() : magnitude;
    }
}
