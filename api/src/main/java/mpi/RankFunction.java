package mpi;

import org.jspecify.annotations.Nullable;

/**
 * What each rank computes, for {@link MPI#call}.
 *
 * @param <T> its result
 */
@FunctionalInterface
public interface RankFunction<T extends @Nullable Object> {
    /**
     * {@return this rank's result}
     *
     * @param world all ranks of the job
     * @throws Throwable to end the job
     */
    T apply(Intracomm world) throws Throwable;
}
