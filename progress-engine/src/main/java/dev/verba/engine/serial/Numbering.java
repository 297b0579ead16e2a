package dev.verba.engine.serial;

import java.util.Arrays;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Numbers objects by identity, in the order in which they are added. An object's first identity hash is a call into the JVM
 * that takes longer than sending a row of a matrix. So the first few objects are searched in turn, and an array of numbers is
 * looked up by some of its elements, unless another array has the same ones.
 */
@SuppressWarnings("ReferenceEquality")
final class Numbering {
    static final int NONE = -1;

    private static final int FEW = 16;
    private static final long GOLDEN_RATIO = 0x9e37_79b9_7f4a_7c15L;

    private Object[] objects = new Object[FEW];
    private int count;

    /** Open addressing. An entry has an array's sample above, and its number plus one below. No two samples are equal. */
    private long[] samples = {};

    private @Nullable IdentityHashMap<Object, Integer> others;

    /** {@return the object's number, or {@link #NONE}} */
    int of(Object value) {
        if (samples.length == 0) {
            for (int i = 0; i < count; i++) {
                if (objects[i] == value) {
                    return i;
                }
            }
            return NONE;
        }
        int sample = sampleOf(value);
        if (sample != 0) {
            int number = (int) samples[placeOf(sample)] - 1;
            if (number == NONE || objects[number] == value) {
                return number;
            }
        }
        return others == null ? NONE : others.getOrDefault(value, NONE);
    }

    /** Gives the next number to an object that has none. */
    void add(Object value) {
        reserve(1);
        objects[count] = value;
        if (samples.length > 0) {
            index(count);
        }
        count++;
    }

    /** {@return the object's number, or {@link #NONE} if it had none and has got the next} It looks only once. */
    int addIfNew(Object value) {
        int sample = count < objects.length && samples.length > 0 ? sampleOf(value) : 0;
        if (sample != 0) {
            int place = placeOf(sample);
            if (samples[place] == 0) {
                objects[count++] = value;
                samples[place] = (long) sample << Integer.SIZE | count;
                return NONE;
            }
        }
        int number = of(value);
        if (number == NONE) {
            add(value);
        }
        return number;
    }

    /** Makes room for so many more at once. */
    void reserve(int more) {
        if (more > objects.length - count) {
            grow(Math.max(2 * objects.length, Integer.highestOneBit(count + more - 1) * 2));
        }
    }

    private void grow(int capacity) {
        objects = Arrays.copyOf(objects, capacity);
        long[] old = samples;
        samples = new long[2 * objects.length];
        for (long entry : old) {
            if (entry != 0) {
                samples[placeOf((int) (entry >>> Integer.SIZE))] = entry;
            }
        }
        for (int i = 0; old.length == 0 && i < count; i++) {
            index(i);
        }
    }

    private void index(int number) {
        int sample = sampleOf(objects[number]);
        int place = placeOf(sample);
        if (sample != 0 && samples[place] == 0) {
            samples[place] = (long) sample << Integer.SIZE | (number + 1);
            return;
        }
        if (others == null) {
            others = new IdentityHashMap<>();
        }
        others.put(objects[number], number);
    }

    private int placeOf(int sample) {
        int mask = samples.length - 1;
        int place = (sample >>> 1) & mask;
        while (samples[place] != 0 && (int) (samples[place] >>> Integer.SIZE) != sample) {
            place = (place + 1) & mask;
        }
        return place;
    }

    /** {@return a hash of the first, middle and last elements of an array of numbers, and 0 for anything else} */
    private static int sampleOf(Object value) {
        if (value instanceof double[] row && row.length > 0) {
            return mix(
                    Double.doubleToRawLongBits(row[0]),
                    Double.doubleToRawLongBits(row[row.length / 2]),
                    Double.doubleToRawLongBits(row[row.length - 1]));
        } else if (value instanceof int[] row && row.length > 0) {
            return mix(row[0], row[row.length / 2], row[row.length - 1]);
        } else if (value instanceof long[] row && row.length > 0) {
            return mix(row[0], row[row.length / 2], row[row.length - 1]);
        } else if (value instanceof float[] row && row.length > 0) {
            return mix(
                    Float.floatToRawIntBits(row[0]),
                    Float.floatToRawIntBits(row[row.length / 2]),
                    Float.floatToRawIntBits(row[row.length - 1]));
        }
        return 0;
    }

    private static int mix(long first, long middle, long last) {
        long hash = spread(spread(spread(first) + middle) + last);
        return (int) (hash >>> Integer.SIZE) | 1;
    }

    private static long spread(long bits) {
        return (bits ^ (bits >>> Integer.SIZE)) * GOLDEN_RATIO;
    }
}
