/* The native twin of Start.java. */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc == 1) {
        printf("Hello from rank %d\n", rank);
    } else {
        long ball = 0;
        MPI_Barrier(MPI_COMM_WORLD);
        double start = MPI_Wtime();
        for (int turn = 0; turn < 1000; turn++) {
            if (turn % 2 == rank) MPI_Send(&ball, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD);
            else MPI_Recv(&ball, 1, MPI_LONG, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        }
        if (rank == 0) printf("first-1000-messages %.3f\n", (MPI_Wtime() - start) * 1e3);
    }
    MPI_Finalize();
}
