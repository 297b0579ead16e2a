package mpi;

import org.jspecify.annotations.Nullable;

/** The collectives with a count for each rank, where the blocks lie side by side in rank order. Counts are in items. */
public sealed interface AdjacentBlockOperations permits Comm {
    /** Puts all ranks' send spans into the root's receive span, by {@code MPI_Gatherv}. */
    default void gatherv(Span sendbuf, @Nullable Span recvbuf, int @Nullable [] recvcounts, int root)
            throws MPIException {
        ((Comm) this).gatherv(sendbuf, recvbuf, Rows.widen(recvcounts), starts(recvcounts), root);
    }

    /** Deals out the root's send span, by {@code MPI_Scatterv}. */
    default void scatterv(@Nullable Span sendbuf, int @Nullable [] sendcounts, Span recvbuf, int root)
            throws MPIException {
        ((Comm) this).scatterv(sendbuf, Rows.widen(sendcounts), starts(sendcounts), recvbuf, root);
    }

    /** Puts all ranks' send spans into every rank's receive span, by {@code MPI_Allgatherv}. */
    default void allGatherv(Span sendbuf, Span recvbuf, int[] recvcounts) throws MPIException {
        ((Comm) this).allGatherv(sendbuf, recvbuf, lengths(recvcounts), starts(recvcounts));
    }

    /** Sends block j of rank i's send span to block i of rank j's receive span, by {@code MPI_Alltoallv}. */
    default void allToAllv(Span sendbuf, int[] sendcounts, Span recvbuf, int[] recvcounts) throws MPIException {
        ((Comm) this)
                .allToAllv(
                        sendbuf,
                        lengths(sendcounts),
                        starts(sendcounts),
                        recvbuf,
                        lengths(recvcounts),
                        starts(recvcounts));
    }

    private static long[] lengths(int @Nullable [] counts) {
        long[] lengths = Rows.widen(counts);
        return lengths == null ? new long[0] : lengths;
    }

    private static long[] starts(int @Nullable [] counts) {
        long[] starts = lengths(counts);
        long before = 0;
        for (int i = 0; i < starts.length; i++) {
            long length = starts[i];
            starts[i] = before;
            before += length;
        }
        return starts;
    }
}
