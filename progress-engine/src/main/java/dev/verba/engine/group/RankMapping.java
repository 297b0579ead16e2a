package dev.verba.engine.group;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Maps {@code count} ranks, which rise by {@code rankStep}, to values that are {@code valueStep} apart. */
record RankMapping(int firstRank, int rankStep, int firstValue, int valueStep, int count) {
    static RankMapping point(int rank, int value) {
        return new RankMapping(rank, 1, value, 1, 1);
    }

    static long total(List<RankMapping> lines) {
        return lines.stream().mapToLong(RankMapping::count).sum();
    }

    int lastRank() {
        return firstRank + (count - 1) * rankStep;
    }

    boolean isIdentity() {
        return firstRank == firstValue && (count == 1 || rankStep == valueStep);
    }

    /** {@return the line from this one's ranks to the other's wherever their values are equal, or null if nowhere} */
    @Nullable
    RankMapping meet(RankMapping other) {
        long low = Math.max(lowestValue(), other.lowestValue());
        long high = Math.min(highestValue(), other.highestValue());
        if (low > high) {
            return null;
        }
        // The Chinese remainder theorem: shared values repeat at the least common multiple of the steps.
        long step = Math.abs(valueStep);
        long divisor = gcd(step, Math.abs(other.valueStep));
        long distance = (long) other.firstValue - firstValue;
        if (distance % divisor != 0) {
            return null;
        }
        long modulus = Math.abs(other.valueStep) / divisor;
        long inverse = BigInteger.valueOf(step / divisor)
                .modInverse(BigInteger.valueOf(modulus))
                .longValue();
        long period = step * modulus;
        long shared = firstValue + step * Math.floorMod(distance / divisor * inverse, modulus);
        long lowest = low + Math.floorMod(shared - low, period);
        if (lowest > high) {
            return null;
        }
        int meetings = (int) ((high - lowest) / period + 1);
        if (meetings == 1) {
            return point(rankAt(lowest), other.rankAt(lowest));
        }
        long start = valueStep > 0 ? lowest : lowest + (meetings - 1) * period;
        long next = valueStep > 0 ? start + period : start - period;
        return new RankMapping(
                rankAt(start),
                rankAt(next) - rankAt(start),
                other.rankAt(start),
                other.rankAt(next) - other.rankAt(start),
                meetings);
    }

    private int rankAt(long value) {
        return firstRank + (int) ((value - firstValue) / valueStep) * rankStep;
    }

    private int lowestValue() {
        return Math.min(firstValue, firstValue + (count - 1) * valueStep);
    }

    private int highestValue() {
        return Math.max(firstValue, firstValue + (count - 1) * valueStep);
    }

    static long gcd(long a, long b) {
        return b == 0 ? a : gcd(b, a % b);
    }
}
