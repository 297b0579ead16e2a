package mpi;

import org.jspecify.annotations.Nullable;

/**
 * Operations on one primitive value: {@code double total = world.allReduce(x, MPI.SUM)}. Each is the operation on a {@link
 * Span} of one element, so another rank may use either form.
 */
public sealed interface ScalarOperations permits Comm {
    /** Sends one {@code int}, by {@code MPI_Send}. */
    default void send(int value, int dest, int tag) throws MPIException {
        comm().send(Span.of(new int[] {value}), dest, tag);
    }

    /** Sends one {@code long}, by {@code MPI_Send}. */
    default void send(long value, int dest, int tag) throws MPIException {
        comm().send(Span.of(new long[] {value}), dest, tag);
    }

    /** Sends one {@code float}, by {@code MPI_Send}. */
    default void send(float value, int dest, int tag) throws MPIException {
        comm().send(Span.of(new float[] {value}), dest, tag);
    }

    /** Sends one {@code double}, by {@code MPI_Send}. */
    default void send(double value, int dest, int tag) throws MPIException {
        comm().send(Span.of(new double[] {value}), dest, tag);
    }

    /** Sends one {@code boolean}, by {@code MPI_Send}. */
    default void send(boolean value, int dest, int tag) throws MPIException {
        comm().send(Span.of(new boolean[] {value}), dest, tag);
    }

    /** {@return the one {@code int} of a message, received by {@code MPI_Recv}} */
    default int recvInt(int source, int tag) throws MPIException {
        int[] cell = new int[1];
        receiveOne(Span.of(cell), source, tag);
        return cell[0];
    }

    /** {@return the one {@code long} of a message, received by {@code MPI_Recv}} */
    default long recvLong(int source, int tag) throws MPIException {
        long[] cell = new long[1];
        receiveOne(Span.of(cell), source, tag);
        return cell[0];
    }

    /** {@return the one {@code float} of a message, received by {@code MPI_Recv}} */
    default float recvFloat(int source, int tag) throws MPIException {
        float[] cell = new float[1];
        receiveOne(Span.of(cell), source, tag);
        return cell[0];
    }

    /** {@return the one {@code double} of a message, received by {@code MPI_Recv}} */
    default double recvDouble(int source, int tag) throws MPIException {
        double[] cell = new double[1];
        receiveOne(Span.of(cell), source, tag);
        return cell[0];
    }

    /** {@return the one {@code boolean} of a message, received by {@code MPI_Recv}} */
    default boolean recvBoolean(int source, int tag) throws MPIException {
        boolean[] cell = new boolean[1];
        receiveOne(Span.of(cell), source, tag);
        return cell[0];
    }

    /** {@return the root's value, by {@code MPI_Bcast}} */
    default int bcast(int value, int root) throws MPIException {
        int[] cell = {value};
        comm().bcast(Span.of(cell), root);
        return cell[0];
    }

    /** {@return the root's value, by {@code MPI_Bcast}} */
    default long bcast(long value, int root) throws MPIException {
        long[] cell = {value};
        comm().bcast(Span.of(cell), root);
        return cell[0];
    }

    /** {@return the root's value, by {@code MPI_Bcast}} */
    default float bcast(float value, int root) throws MPIException {
        float[] cell = {value};
        comm().bcast(Span.of(cell), root);
        return cell[0];
    }

    /** {@return the root's value, by {@code MPI_Bcast}} */
    default double bcast(double value, int root) throws MPIException {
        double[] cell = {value};
        comm().bcast(Span.of(cell), root);
        return cell[0];
    }

    /** {@return the root's value, by {@code MPI_Bcast}} */
    default boolean bcast(boolean value, int root) throws MPIException {
        boolean[] cell = {value};
        comm().bcast(Span.of(cell), root);
        return cell[0];
    }

    /** {@return on the root all ranks' values combined by {@code MPI_Reduce}, and elsewhere the rank's own} */
    default int reduce(int value, Op op, int root) throws MPIException {
        int[] result = {value};
        comm().reduce(Span.of(new int[] {value}), Span.of(result), op, root);
        return result[0];
    }

    /** {@return on the root all ranks' values combined by {@code MPI_Reduce}, and elsewhere the rank's own} */
    default long reduce(long value, Op op, int root) throws MPIException {
        long[] result = {value};
        comm().reduce(Span.of(new long[] {value}), Span.of(result), op, root);
        return result[0];
    }

    /** {@return on the root all ranks' values combined by {@code MPI_Reduce}, and elsewhere the rank's own} */
    default float reduce(float value, Op op, int root) throws MPIException {
        float[] result = {value};
        comm().reduce(Span.of(new float[] {value}), Span.of(result), op, root);
        return result[0];
    }

    /** {@return on the root all ranks' values combined by {@code MPI_Reduce}, and elsewhere the rank's own} */
    default double reduce(double value, Op op, int root) throws MPIException {
        double[] result = {value};
        comm().reduce(Span.of(new double[] {value}), Span.of(result), op, root);
        return result[0];
    }

    /** {@return on the root all ranks' values combined by {@code MPI_Reduce}, and elsewhere the rank's own} */
    default boolean reduce(boolean value, Op op, int root) throws MPIException {
        boolean[] result = {value};
        comm().reduce(Span.of(new boolean[] {value}), Span.of(result), op, root);
        return result[0];
    }

    /** {@return all ranks' values combined by {@code MPI_Allreduce}} */
    default int allReduce(int value, Op op) throws MPIException {
        int[] result = new int[1];
        comm().allReduce(Span.of(new int[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return all ranks' values combined by {@code MPI_Allreduce}} */
    default long allReduce(long value, Op op) throws MPIException {
        long[] result = new long[1];
        comm().allReduce(Span.of(new long[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return all ranks' values combined by {@code MPI_Allreduce}} */
    default float allReduce(float value, Op op) throws MPIException {
        float[] result = new float[1];
        comm().allReduce(Span.of(new float[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return all ranks' values combined by {@code MPI_Allreduce}} */
    default double allReduce(double value, Op op) throws MPIException {
        double[] result = new double[1];
        comm().allReduce(Span.of(new double[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return all ranks' values combined by {@code MPI_Allreduce}} */
    default boolean allReduce(boolean value, Op op) throws MPIException {
        boolean[] result = new boolean[1];
        comm().allReduce(Span.of(new boolean[] {value}), Span.of(result), op);
        return result[0];
    }

    /** {@return on the root all ranks' values in rank order, by {@code MPI_Gather}, and elsewhere null} */
    default int @Nullable [] gather(int value, int root) throws MPIException {
        int[] all = Spans.isRoot(comm(), root) ? new int[comm().state().peerCount] : null;
        comm().gather(Span.of(new int[] {value}), Span.of(all), root);
        return all;
    }

    /** {@return on the root all ranks' values in rank order, by {@code MPI_Gather}, and elsewhere null} */
    default long @Nullable [] gather(long value, int root) throws MPIException {
        long[] all = Spans.isRoot(comm(), root) ? new long[comm().state().peerCount] : null;
        comm().gather(Span.of(new long[] {value}), Span.of(all), root);
        return all;
    }

    /** {@return on the root all ranks' values in rank order, by {@code MPI_Gather}, and elsewhere null} */
    default float @Nullable [] gather(float value, int root) throws MPIException {
        float[] all = Spans.isRoot(comm(), root) ? new float[comm().state().peerCount] : null;
        comm().gather(Span.of(new float[] {value}), Span.of(all), root);
        return all;
    }

    /** {@return on the root all ranks' values in rank order, by {@code MPI_Gather}, and elsewhere null} */
    default double @Nullable [] gather(double value, int root) throws MPIException {
        double[] all = Spans.isRoot(comm(), root) ? new double[comm().state().peerCount] : null;
        comm().gather(Span.of(new double[] {value}), Span.of(all), root);
        return all;
    }

    /** {@return on the root all ranks' values in rank order, by {@code MPI_Gather}, and elsewhere null} */
    default boolean @Nullable [] gather(boolean value, int root) throws MPIException {
        boolean[] all = Spans.isRoot(comm(), root) ? new boolean[comm().state().peerCount] : null;
        comm().gather(Span.of(new boolean[] {value}), Span.of(all), root);
        return all;
    }

    /** {@return this rank's element of the root's array, by {@code MPI_Scatter}} The others may pass null. */
    default int scatter(int @Nullable [] values, int root) throws MPIException {
        int[] cell = new int[1];
        comm().scatter(Span.of(values), Span.of(cell), root);
        return cell[0];
    }

    /** {@return this rank's element of the root's array, by {@code MPI_Scatter}} The others may pass null. */
    default long scatter(long @Nullable [] values, int root) throws MPIException {
        long[] cell = new long[1];
        comm().scatter(Span.of(values), Span.of(cell), root);
        return cell[0];
    }

    /** {@return this rank's element of the root's array, by {@code MPI_Scatter}} The others may pass null. */
    default float scatter(float @Nullable [] values, int root) throws MPIException {
        float[] cell = new float[1];
        comm().scatter(Span.of(values), Span.of(cell), root);
        return cell[0];
    }

    /** {@return this rank's element of the root's array, by {@code MPI_Scatter}} The others may pass null. */
    default double scatter(double @Nullable [] values, int root) throws MPIException {
        double[] cell = new double[1];
        comm().scatter(Span.of(values), Span.of(cell), root);
        return cell[0];
    }

    /** {@return this rank's element of the root's array, by {@code MPI_Scatter}} The others may pass null. */
    default boolean scatter(boolean @Nullable [] values, int root) throws MPIException {
        boolean[] cell = new boolean[1];
        comm().scatter(Span.of(values), Span.of(cell), root);
        return cell[0];
    }

    /** {@return all ranks' values in rank order, by {@code MPI_Allgather}} */
    default int[] allGather(int value) throws MPIException {
        int[] all = new int[comm().state().peerCount];
        comm().allGather(Span.of(new int[] {value}), Span.of(all));
        return all;
    }

    /** {@return all ranks' values in rank order, by {@code MPI_Allgather}} */
    default long[] allGather(long value) throws MPIException {
        long[] all = new long[comm().state().peerCount];
        comm().allGather(Span.of(new long[] {value}), Span.of(all));
        return all;
    }

    /** {@return all ranks' values in rank order, by {@code MPI_Allgather}} */
    default float[] allGather(float value) throws MPIException {
        float[] all = new float[comm().state().peerCount];
        comm().allGather(Span.of(new float[] {value}), Span.of(all));
        return all;
    }

    /** {@return all ranks' values in rank order, by {@code MPI_Allgather}} */
    default double[] allGather(double value) throws MPIException {
        double[] all = new double[comm().state().peerCount];
        comm().allGather(Span.of(new double[] {value}), Span.of(all));
        return all;
    }

    /** {@return all ranks' values in rank order, by {@code MPI_Allgather}} */
    default boolean[] allGather(boolean value) throws MPIException {
        boolean[] all = new boolean[comm().state().peerCount];
        comm().allGather(Span.of(new boolean[] {value}), Span.of(all));
        return all;
    }

    private void receiveOne(Span cell, int source, int tag) {
        Status status = comm().recv(cell, source, tag);
        if (source != MPI.PROC_NULL && status.bytes() != cell.sizeBytes()) {
            throw comm().state()
                    .raise(new Mistake(
                            MPI.ERR_COUNT,
                            "The message from rank " + status.getSource() + " with tag " + status.getTag() + " has "
                                    + status.bytes() + " bytes, but one " + cell.type() + " has " + cell.sizeBytes()
                                    + ". Send the same type that is received."));
        }
    }

    private Comm comm() {
        return (Comm) this;
    }
}
