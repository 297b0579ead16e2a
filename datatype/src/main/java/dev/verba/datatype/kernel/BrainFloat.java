package dev.verba.datatype.kernel;

/** The bfloat16 format, which is the upper half of a {@code float}. */
public final class BrainFloat {
    private static final int DROPPED_BITS = 16;
    private static final int JUST_UNDER_HALF = 0x7FFF;
    private static final int QUIET = 0x40;

    private BrainFloat() {}

    public static float widen(short bits) {
        return Float.intBitsToFloat(bits << DROPPED_BITS);
    }

    /** Rounds to the nearest number, and ties to the even one. A NaN stays one, wherever its payload lies. */
    public static short narrow(float value) {
        int bits = Float.floatToRawIntBits(value);
        int kept = bits >>> DROPPED_BITS;
        return (short) (Float.isNaN(value) ? kept | QUIET : (bits + JUST_UNDER_HALF + (kept & 1)) >>> DROPPED_BITS);
    }
}
