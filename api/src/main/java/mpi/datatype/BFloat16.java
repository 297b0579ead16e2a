package mpi.datatype;

import dev.verba.datatype.kernel.BrainFloat;

/** Converts the numbers of {@code MPI.BFLOAT16}, which are kept in {@code short}s. */
public final class BFloat16 {
    private BFloat16() {}

    /** {@return the bits of the nearest bfloat16 number} Ties go to the even one, and a NaN stays a NaN. */
    public static short fromFloat(float value) {
        return BrainFloat.narrow(value);
    }

    /** {@return the number with those bits, exactly} */
    public static float toFloat(short bits) {
        return BrainFloat.widen(bits);
    }
}
