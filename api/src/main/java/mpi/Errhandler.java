package mpi;

/** What an error leads to: {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT} or {@link MPI#ERRORS_RETURN}. */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler(true);
    static final Errhandler ABORT = new Errhandler(true);
    static final Errhandler RETURN = new Errhandler(false);

    private final boolean endsJob;

    private Errhandler(boolean endsJob) {
        this.endsJob = endsJob;
    }

    boolean endsJob() {
        return endsJob;
    }

    /**
     * Handles what a call has caught.
     *
     * @return what the call is to throw: an {@link MPIException} for a mistake, and anything else as it is
     */
    RuntimeException raise(LocalRank rank, RuntimeException caught) {
        Mistake mistake = Mistake.behind(caught);
        if (mistake == null) {
            return caught;
        }
        String name = ErrorNames.of(mistake.errorClass);
        String call = CallSite.methodName();
        MPIException error = new MPIException(
                mistake.errorClass,
                mistake.errorClass,
                name + ": rank " + rank.worldRank() + ", in " + call + ": " + mistake.getMessage(),
                mistake.getCause());
        if (endsJob) {
            rank.abort(mistake.errorClass, name + " in " + call + ": " + mistake.getMessage(), error);
        }
        return error;
    }
}
