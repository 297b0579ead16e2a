package mpi;

import dev.verba.datatype.Type;
import dev.verba.engine.error.Mistake;
import java.util.Arrays;

/** Converts the arguments and results of the calls on datatypes, which come in {@code int} and {@code long} forms. */
final class DatatypeCalls {
    private DatatypeCalls() {}

    static long[] given(long[] values, String name) {
        return Mistake.requireGiven(values, MPI.ERR_ARG, name);
    }

    static long[] given(int[] values, String name) {
        return Arrays.stream(Mistake.requireGiven(values, MPI.ERR_ARG, name))
                .asLongStream()
                .toArray();
    }

    static Type struct(long[] blockLengths, long[] displacements, Datatype[] types) {
        Type[] members = Arrays.stream(Mistake.requireGiven(types, MPI.ERR_ARG, "types"))
                .limit(blockLengths.length)
                .map(Datatype::typeOf)
                .toArray(Type[]::new);
        return Type.struct(blockLengths, displacements, members);
    }

    /** {@return the value, or UNDEFINED if an int cannot hold it} */
    static int narrow(long value) {
        return value == (int) value ? (int) value : MPI.UNDEFINED;
    }
}
