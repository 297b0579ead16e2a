package mpi;

import dev.verba.api.hook.MadeOfCalls;
import java.util.Arrays;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Collectives of arrays whose lengths differ from rank to rank, with no counts: {@code double[][] all =
 * world.allGatherArrays(own)}. The type {@code A} is an array of primitives or of {@linkplain RecordArray records}, and is the
 * same on all ranks. Each call exchanges the lengths first, and returns new arrays. An array that is null or of another type
 * fails the call with {@link MPI#ERR_TYPE} on the ranks that were to receive it.
 */
@MadeOfCalls
public sealed interface UnequalArrayOperations permits Comm {
    /** {@return on the root all ranks' arrays in rank order, by {@code MPI_Gatherv}, and elsewhere null} */
    default <A> A @Nullable [] gatherArrays(A array, int root) throws MPIException {
        A[] all = UnequalArrays.exchange(
                (Comm) this, Route.GATHER, root, Collections.singletonList(array), UnequalArrays.classOf(array));
        return all.length == 0 ? null : all;
    }

    /** {@return all ranks' arrays in rank order, by {@code MPI_Allgatherv}} */
    default <A> A[] allGatherArrays(A array) throws MPIException {
        return UnequalArrays.exchange(
                (Comm) this,
                Route.ALL_GATHER,
                Route.NO_ROOT,
                Collections.singletonList(array),
                UnequalArrays.classOf(array));
    }

    /** {@return this rank's element of the root's arrays, by {@code MPI_Scatterv}} The others may pass null. */
    default <A> @Nullable A scatterArrays(A @Nullable [] arrays, Class<A> arrayType, int root) throws MPIException {
        A[] own = UnequalArrays.exchange(
                (Comm) this, Route.SCATTER, root, arrays == null ? null : Arrays.asList(arrays), arrayType);
        return own.length == 0 ? null : own[0];
    }

    /** Sends element j of the arrays to rank j, by {@code MPI_Alltoallv}. Returns what each rank has sent to this one. */
    default <A> A[] allToAllArrays(A[] arrays) throws MPIException {
        return UnequalArrays.exchange(
                (Comm) this,
                Route.ALL_TO_ALL,
                Route.NO_ROOT,
                arrays == null ? null : Arrays.asList(arrays),
                arrays == null ? null : arrays.getClass().componentType());
    }
}
