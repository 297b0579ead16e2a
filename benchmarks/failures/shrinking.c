/* The twin of Shrinking.java. */
#include <mpi.h>
#include <mpi-ext.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define NANOS_BETWEEN_DEATHS 400000000

static long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

static int greatest(long *value, MPI_Comm comm) {
    return MPI_Allreduce(MPI_IN_PLACE, value, 1, MPI_LONG, MPI_MAX, comm);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm comm = MPI_COMM_WORLD;
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int deaths = 0; size > 2; deaths++) {
        int victim = rank == size - 1;
        long due = now() + NANOS_BETWEEN_DEATHS, killed = 0;
        for (long heard = victim ? now() : 0; greatest(&heard, comm) == MPI_SUCCESS; heard = victim ? now() : 0) {
            killed = heard;
            if (victim && heard > due) kill(getpid(), SIGKILL);
        }
        MPIX_Comm_revoke(comm);
        MPIX_Comm_shrink(comm, &comm);
        greatest(&killed, comm);
        long recovered = now();
        greatest(&recovered, comm);
        MPI_Comm_size(comm, &size);
        if (rank == 0) printf("%s %f\n", deaths == 0 ? "first" : "later", (recovered - killed) / 1e6);
        fflush(stdout);
    }
    MPI_Finalize();
    return 0;
}
