/* The native twin of Families.java. */
#include "stopwatch.h"
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define REAL MPI_DOUBLE
#define IGNORE MPI_STATUS_IGNORE
enum { DOUBLES = 1 << 16, MANY = 8 };

static double out[DOUBLES], in[DOUBLES], own[DOUBLES];
static char attached[64 * DOUBLES], packed[8 * DOUBLES];
static int rank, peer, n;
static const char *only;
static MPI_Comm ring;
static MPI_Group other;
static MPI_Win win;

static void scalar(void) { MPI_Allreduce(out, in, 1, REAL, MPI_SUM, WORLD); }

static void shift(void) {
    int above = rank == 1 ? 0 : MPI_PROC_NULL, below = rank == 0 ? 1 : MPI_PROC_NULL;
    MPI_Sendrecv(out, n, REAL, above, 0, in, n, REAL, below, 0, WORLD, IGNORE);
    MPI_Sendrecv(out, n, REAL, below, 0, in, n, REAL, above, 0, WORLD, IGNORE);
}

static void bsend(void) {
    MPI_Bsend(out, n, REAL, peer, 0, WORLD);
    MPI_Recv(in, n, REAL, peer, 0, WORLD, IGNORE);
}

static void mprobe(void) {
    MPI_Request send;
    MPI_Message message;
    MPI_Isend(out, n, REAL, peer, 0, WORLD, &send);
    MPI_Mprobe(MPI_ANY_SOURCE, 0, WORLD, &message, IGNORE);
    MPI_Mrecv(in, n, REAL, &message, IGNORE);
    MPI_Wait(&send, IGNORE);
}

static void waitany(void) {
    MPI_Request all[2 * MANY];
    for (int i = 0; i < MANY; i++) MPI_Irecv(in + i * n, n, REAL, peer, i, WORLD, &all[i]);
    for (int i = 0; i < MANY; i++) MPI_Isend(out, n, REAL, peer, MANY - 1 - i, WORLD, &all[MANY + i]);
    for (int i = 0, index; i < 2 * MANY; i++) MPI_Waitany(2 * MANY, all, &index, IGNORE);
}

static void test(void) {
    MPI_Request receive;
    MPI_Irecv(in, n, REAL, peer, 0, WORLD, &receive);
    MPI_Send(out, n, REAL, peer, 0, WORLD);
    for (int done = 0; !done;) MPI_Test(&receive, &done, IGNORE);
}

static void bcasts(void) {
    for (int root = 0; root < 2; root++) MPI_Bcast(rank == root ? out : in, n, REAL, root, WORLD);
}

static void reduces(void) {
    for (int root = 0; root < 2; root++) MPI_Reduce(out, in, n, REAL, MPI_PROD, root, WORLD);
}

static void ialltoall(void) {
    MPI_Request request;
    MPI_Ialltoall(out, n, REAL, in, n, REAL, WORLD, &request);
    MPI_Wait(&request, IGNORE);
}

static void allgatherv(void) {
    int counts[] = {n, n / 2}, places[] = {0, n};
    MPI_Allgatherv(out, counts[rank], REAL, in, counts, places, REAL, WORLD);
}

static void neighbours(void) { MPI_Neighbor_allgather(out, n, REAL, in, n, REAL, ring); }

static void type(void) {
    MPI_Datatype column;
    MPI_Type_vector(n, 1, 3, REAL, &column);
    MPI_Type_commit(&column);
    MPI_Sendrecv(out, 1, column, peer, 0, in, 1, column, peer, 0, WORLD, IGNORE);
    MPI_Type_free(&column);
}

static void pack(void) {
    int written = 0, read = 0;
    MPI_Pack(out, n, REAL, packed, sizeof packed, &written, WORLD);
    MPI_Unpack(packed, sizeof packed, &read, in, n, REAL, WORLD);
}

static void pscw(void) {
    MPI_Win_post(other, 0, win);
    MPI_Win_start(other, 0, win);
    MPI_Put(out, n, REAL, peer, 0, n, REAL, win);
    MPI_Win_complete(win);
    MPI_Win_wait(win);
    MPI_Win_fence(0, win);
    MPI_Get(in, n, REAL, peer, 0, n, REAL, win);
    MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
}

static void put_get(void) {
    MPI_Put(out, n, REAL, peer, 0, n, REAL, win);
    MPI_Win_flush(peer, win);
    MPI_Get(in, n, REAL, peer, 0, n, REAL, win);
    MPI_Win_flush(peer, win);
}

static void accumulate(void) {
    MPI_Accumulate(out, n, REAL, peer, 0, n, REAL, MPI_SUM, win);
    MPI_Win_flush(peer, win);
}

static void measure(const char *prefix, const char *kind, void (*step)(void)) {
    char name[64];
    snprintf(name, sizeof name, "%s%s-%d", prefix, kind, n);
    if (strstr(name, only)) stopwatch_measure(STANDARD, name, 1, step);
}
#define MEASURE(step) measure("", #step, step)

static void accesses(const char *prefix) {
    for (int i = 0; i < 2; i++) {
        n = i ? 5100 : 2;
        measure(prefix, "pscw", pscw);
        MPI_Win_lock_all(0, win);
        measure(prefix, "put-get", put_get);
        measure(prefix, "accumulate", accumulate);
        MPI_Win_unlock_all(win);
        MPI_Barrier(WORLD);
    }
    MPI_Win_free(&win);
}

int main(int argc, char **argv) {
    int level;
    MPI_Init_thread(&argc, &argv, getenv("BENCHMARK_MULTIPLE") ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, &level);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    only = argc > 1 ? argv[1] : "";
    for (int i = 0; i < DOUBLES; i++) out[i] = rank + 1;
    MPI_Buffer_attach(attached, sizeof attached);
    MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    MPI_Group all;
    MPI_Comm_group(WORLD, &all);
    MPI_Group_incl(all, 1, &peer, &other);
    n = 1;
    MEASURE(scalar);
    for (int i = 0; i < 2; i++) {
        n = i ? 5100 : 50;
        MEASURE(shift), MEASURE(bsend), MEASURE(mprobe), MEASURE(waitany), MEASURE(test);
        MEASURE(bcasts), MEASURE(reduces), MEASURE(ialltoall), MEASURE(allgatherv), MEASURE(neighbours);
        MEASURE(type), MEASURE(pack);
    }
    void *base;
    MPI_Win_allocate(sizeof own, 8, MPI_INFO_NULL, WORLD, &base, &win);
    accesses("allocated-");
    MPI_Win_create(own, sizeof own, 8, MPI_INFO_NULL, WORLD, &win);
    accesses("created-");
    MPI_Finalize();
}
