package dev.verba.hwtests.disni;

import mpi.MPI;

/** An MPI job whose first rank is also the DiSNI server, between two reductions. */
public final class BesideMpi {
    private BesideMpi() {}

    public static void main(String[] args) throws Exception {
        MPI.Init(args);
        int rank = MPI.COMM_WORLD.getRank();
        int[] sum = {20 + rank};
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        if (rank == 0) {
            Server.main(args);
        }
        MPI.COMM_WORLD.allReduce(sum, 1, MPI.INT, MPI.SUM);
        Checks.same(82, sum[0]);
        MPI.Finalize();
        System.out.println("passed: beside MPI, rank " + rank);
    }
}
