package dev.verba.datatype;

import static dev.verba.datatype.memory.NativeMemory.ALL;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.ByteOrder.BIG_ENDIAN;

import dev.verba.datatype.DatatypeException.Problem;
import dev.verba.datatype.memory.NativeMemory;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** The loops that convert packed values of one encoding to and from external32, between ranges that do not overlap. */
final class Conversions {
    private static final ValueLayout.OfChar BIG_16 = JAVA_CHAR_UNALIGNED.withOrder(BIG_ENDIAN);
    private static final ValueLayout.OfInt BIG_32 = JAVA_INT_UNALIGNED.withOrder(BIG_ENDIAN);
    private static final ValueLayout.OfLong BIG_64 = JAVA_LONG_UNALIGNED.withOrder(BIG_ENDIAN);
    private static final boolean NATIVE_IS_BIG = ByteOrder.nativeOrder().equals(BIG_ENDIAN);

    private Conversions() {}

    /** @param position where the first value lies in the packed stream, for the message if one does not fit */
    static void toExternal(Encoding encoding, long from, long to, long count, long position) {
        switch (encoding) {
            case BITS_8, BITS_16, BITS_32, BITS_64, BITS_128 -> reorder(encoding.nativeBytes, from, to, count);
            case TRUTH_8, TRUTH_16, TRUTH_32, TRUTH_64, TRUTH_128 ->
                truths(encoding.nativeBytes, from, to, count, true);
            case SIGNED_64_AS_32 -> {
                for (long i = 0; i < count; i++) {
                    long value = NativeMemory.getLong(from + 8 * i);
                    if (value != (int) value) {
                        throw unfit("C_LONG", Long.toString(value), position + 8 * i, 4, "LONG");
                    }
                    ALL.set(BIG_32, to + 4 * i, (int) value);
                }
            }
            case UNSIGNED_64_AS_32 -> {
                for (long i = 0; i < count; i++) {
                    long value = NativeMemory.getLong(from + 8 * i);
                    if (value >>> Integer.SIZE != 0) {
                        throw unfit("UNSIGNED_LONG", Long.toUnsignedString(value), position + 8 * i, 4, "UINT64_T");
                    }
                    ALL.set(BIG_32, to + 4 * i, (int) value);
                }
            }
            case UNSIGNED_32_AS_16 -> {
                for (long i = 0; i < count; i++) {
                    int value = NativeMemory.getInt(from + 4 * i);
                    if (value != (char) value) {
                        throw unfit("WCHAR", Integer.toUnsignedString(value), position + 4 * i, 2, "UINT32_T");
                    }
                    ALL.set(BIG_16, to + 2 * i, (char) value);
                }
            }
        }
    }

    static void toNative(Encoding encoding, long from, long to, long count) {
        switch (encoding) {
            case BITS_8, BITS_16, BITS_32, BITS_64, BITS_128 -> reorder(encoding.nativeBytes, from, to, count);
            case TRUTH_8, TRUTH_16, TRUTH_32, TRUTH_64, TRUTH_128 ->
                truths(encoding.nativeBytes, from, to, count, NATIVE_IS_BIG);
            case SIGNED_64_AS_32, UNSIGNED_64_AS_32 -> {
                long mask = encoding == Encoding.SIGNED_64_AS_32 ? -1 : 0xFFFF_FFFFL;
                for (long i = 0; i < count; i++) {
                    NativeMemory.putLong(to + 8 * i, ALL.get(BIG_32, from + 4 * i) & mask);
                }
            }
            case UNSIGNED_32_AS_16 -> {
                for (long i = 0; i < count; i++) {
                    NativeMemory.putInt(to + 4 * i, ALL.get(BIG_16, from + 2 * i));
                }
            }
        }
    }

    /** Serves both directions, since it is its own inverse. */
    private static void reorder(int width, long from, long to, long count) {
        long bytes = count * width;
        switch (NATIVE_IS_BIG ? 1 : width) {
            case 1 -> NativeMemory.copy(from, to, bytes);
            case 2 -> {
                for (long at = 0; at < bytes; at += 2) {
                    ALL.set(BIG_16, to + at, ALL.get(JAVA_CHAR_UNALIGNED, from + at));
                }
            }
            case 4 -> {
                for (long at = 0; at < bytes; at += 4) {
                    ALL.set(BIG_32, to + at, NativeMemory.getInt(from + at));
                }
            }
            default -> {
                long otherHalf = width - 8L;
                for (long at = 0; at < bytes; at += 8) {
                    ALL.set(BIG_64, to + (at ^ otherHalf), NativeMemory.getLong(from + at));
                }
            }
        }
    }

    /** A value is false only if all its bytes are 0. True is written as 1. */
    private static void truths(int width, long from, long to, long count, boolean bigEndian) {
        for (long at = 0; at < count * width; at += width) {
            boolean truth = false;
            for (int i = 0; i < width; i++) {
                truth |= NativeMemory.getByte(from + at + i) != 0;
                NativeMemory.putByte(to + at + i, (byte) 0);
            }
            NativeMemory.putByte(to + at + (bigEndian ? width - 1 : 0), (byte) (truth ? 1 : 0));
        }
    }

    private static DatatypeException unfit(String type, String value, long position, int room, String wider) {
        return new DatatypeException(
                Problem.CONVERSION,
                "The " + type + " value " + value + ", at byte " + position
                        + " of the data without its gaps, does not fit"
                        + " the " + room + " bytes that external32 gives that type. Use MPI." + wider
                        + ", which keeps its size.");
    }
}
