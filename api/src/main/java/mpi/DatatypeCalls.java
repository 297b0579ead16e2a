package mpi;

import dev.verba.datatype.Type;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the calls of {@link Datatype} share: the handling of errors, and of arguments that are arrays. */
final class DatatypeCalls {
    private DatatypeCalls() {}

    /** Runs a call's body between Init and Finalize, and gives its errors to the handler. */
    static <T extends @Nullable Object> T call(Supplier<T> body) {
        LocalRank rank = LocalRank.current();
        try {
            return body.get();
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

    static void run(Consumer<LocalRank> body) {
        LocalRank rank = LocalRank.current();
        try {
            body.accept(rank);
        } catch (RuntimeException e) {
            throw rank.raise(e);
        }
    }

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
