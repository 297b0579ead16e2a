package mpi;

/** What each rank runs, for {@link MPI#run}. */
@FunctionalInterface
public interface RankProgram {
    /**
     * Runs one rank.
     *
     * @param world all ranks of the job
     * @throws Throwable to end the job
     */
    void run(Intracomm world) throws Throwable;
}
