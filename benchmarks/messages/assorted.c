/* The native twin of Assorted.java. */
#include "stopwatch.h"
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define REAL MPI_DOUBLE
enum { DOUBLES = 1 << 20, FACES = 6 };

static double out[DOUBLES], in[DOUBLES], faces[FACES][300];
static int rank, peer, n;
static const char *only;
static MPI_Datatype tile_type;
static MPI_Win win;

static void swap(void) { MPI_Sendrecv(out, n, REAL, peer, 0, in, n, REAL, peer, 0, WORLD, MPI_STATUS_IGNORE); }
static void scan(void) { MPI_Scan(out, in, n, REAL, MPI_SUM, WORLD); }
static void gather(void) { MPI_Gather(out, n, REAL, in, n, REAL, 1, WORLD); }
static void scatter(void) { MPI_Scatter(out, n, REAL, in, n, REAL, 0, WORLD); }
static void redscat(void) { MPI_Reduce_scatter_block(out, in, n, REAL, MPI_MAX, WORLD); }
static void inplace(void) { MPI_Allreduce(MPI_IN_PLACE, in, n, REAL, MPI_MIN, WORLD); }
static void allgather(void) { MPI_Allgather(out, n, REAL, in, n, REAL, WORLD); }

static void replace(void) {
    in[0] = rank - 2;
    MPI_Sendrecv_replace(in, n, REAL, peer, 0, peer, 0, WORLD, MPI_STATUS_IGNORE);
}

static void halo(void) {
    MPI_Request all[2 * FACES];
    for (int i = 0; i < FACES; i++) MPI_Irecv(i ? faces[i] : in, n, REAL, peer, i, WORLD, &all[i]);
    for (int i = 0; i < FACES; i++) MPI_Isend(out, n, REAL, peer, i ^ 1, WORLD, &all[FACES + i]);
    MPI_Waitall(2 * FACES, all, MPI_STATUSES_IGNORE);
}

static void tile(void) {
    MPI_Sendrecv(out, 1, tile_type, peer, 0, in, 1, tile_type, peer, 0, WORLD, MPI_STATUS_IGNORE);
}

static void ssend(void) {
    if (rank == 0) MPI_Ssend(out, n, REAL, 1, 0, WORLD);
    else MPI_Recv(in, n, REAL, 0, 0, WORLD, MPI_STATUS_IGNORE);
}

static void locked(void) {
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, peer, 0, win);
    MPI_Put(out, n / 2, REAL, peer, 0, n / 2, REAL, win);
    MPI_Win_unlock(peer, win);
    MPI_Win_lock(MPI_LOCK_SHARED, peer, 0, win);
    MPI_Get(in, n / 2, REAL, peer, 0, n / 2, REAL, win);
    MPI_Win_unlock(peer, win);
}

static void measure(const char *kind, int count, void (*step)(void)) {
    char name[64];
    snprintf(name, sizeof name, "%s-%d", kind, count);
    n = count;
    in[0] = rank - 2;
    if (strstr(name, only)) stopwatch_measure(STANDARD, name, 1, step);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    only = argc > 1 ? argv[1] : "";
    for (int i = 0; i < DOUBLES; i++) out[i] = rank + 1;
    const int swaps[] = {3, 37, 700, 2900, 23000, 170000}, counts[] = {3, 700, 23000};
    for (int i = 0; i < 6; i++) measure("swap", swaps[i], swap);
    for (int i = 0; i < 3; i++) {
        measure("scan", counts[i], scan);
        measure("gather", counts[i], gather);
        measure("scatter", counts[i], scatter);
        measure("redscat", counts[i], redscat);
        measure("inplace", counts[i], inplace);
        measure("allgather", counts[i], allgather);
        measure("replace", counts[i], replace);
    }
    measure("halo", 10, halo);
    measure("halo", 300, halo);
    MPI_Type_vector(12, 12, 100, REAL, &tile_type);
    MPI_Type_commit(&tile_type);
    measure("tile", 144, tile);
    measure("ssend", 3, ssend);
    void *base;
    MPI_Win_allocate(8 * 20, 8, MPI_INFO_NULL, WORLD, &base, &win);
    measure("put-get-locked", 20, locked);
    MPI_Win_free(&win);
    MPI_Finalize();
}
