/* The native twin of Crowded.java. */
#include "stopwatch.h"

enum { LONG_COUNT = 1 << 13 };

static int rank, size, count;
static double out[LONG_COUNT], in[LONG_COUNT];

static void allreduce(void) { MPI_Allreduce(out, in, count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

static void measure(const char *name, int doubles) {
    count = doubles;
    in[0] = 0;
    stopwatch_measure(STANDARD, name, 1, allreduce);
    double sum = size * (size + 1) / 2.0;
    if (in[0] != sum || in[count - 1] != sum) {
        fprintf(stderr, "%s: wrong data\n", name);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int i = 0; i < LONG_COUNT; i++) out[i] = rank + 1;
    measure("allreduce-8B", 1);
    measure("allreduce-64KiB", LONG_COUNT);
    MPI_Finalize();
}
