package mpi;

/** The scans of one primitive value. See {@link ScalarOperations}. */
public sealed interface ScalarScanOperations permits Intracomm {
    /** {@return on rank i the values of ranks 0 to i, combined by {@code MPI_Scan}} */
    default int scan(int value, Op op) throws MPIException {
        int[] cell = {value};
        ((Intracomm) this).scan(Span.of(cell), op);
        return cell[0];
    }

    /** {@return on rank i the values of ranks 0 to i, combined by {@code MPI_Scan}} */
    default long scan(long value, Op op) throws MPIException {
        long[] cell = {value};
        ((Intracomm) this).scan(Span.of(cell), op);
        return cell[0];
    }

    /** {@return on rank i the values of ranks 0 to i, combined by {@code MPI_Scan}} */
    default float scan(float value, Op op) throws MPIException {
        float[] cell = {value};
        ((Intracomm) this).scan(Span.of(cell), op);
        return cell[0];
    }

    /** {@return on rank i the values of ranks 0 to i, combined by {@code MPI_Scan}} */
    default double scan(double value, Op op) throws MPIException {
        double[] cell = {value};
        ((Intracomm) this).scan(Span.of(cell), op);
        return cell[0];
    }

    /** {@return on rank i the values of ranks 0 to i, combined by {@code MPI_Scan}} */
    default boolean scan(boolean value, Op op) throws MPIException {
        boolean[] cell = {value};
        ((Intracomm) this).scan(Span.of(cell), op);
        return cell[0];
    }

    /** {@return on rank i the values of ranks 0 to i - 1, combined by {@code MPI_Exscan}} Rank 0 gets 0. */
    default int exScan(int value, Op op) throws MPIException {
        int[] result = new int[1];
        ((Intracomm) this).exScan(Span.of(new int[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return on rank i the values of ranks 0 to i - 1, combined by {@code MPI_Exscan}} Rank 0 gets 0. */
    default long exScan(long value, Op op) throws MPIException {
        long[] result = new long[1];
        ((Intracomm) this).exScan(Span.of(new long[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return on rank i the values of ranks 0 to i - 1, combined by {@code MPI_Exscan}} Rank 0 gets 0. */
    default float exScan(float value, Op op) throws MPIException {
        float[] result = new float[1];
        ((Intracomm) this).exScan(Span.of(new float[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return on rank i the values of ranks 0 to i - 1, combined by {@code MPI_Exscan}} Rank 0 gets 0. */
    default double exScan(double value, Op op) throws MPIException {
        double[] result = new double[1];
        ((Intracomm) this).exScan(Span.of(new double[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return on rank i the values of ranks 0 to i - 1, combined by {@code MPI_Exscan}} Rank 0 gets false. */
    default boolean exScan(boolean value, Op op) throws MPIException {
        boolean[] result = new boolean[1];
        ((Intracomm) this).exScan(Span.of(new boolean[] {value}), Span.of(result), op);
        return result[0];
    }
}
