/* The native twin of Sweep.java. It needs no pass for a JIT. */
#include "stopwatch.h"
#include <string.h>

enum { MAX_BYTES = 4 << 20, WINDOW = 64, WINDOW_BYTES = 64 << 20 };
static const struct stopwatch BRIEF = {0.04, 0.01, 5};

static int rank, size, bytes, window;
static char *out, *in;

static void ping_pong(void) {
    if (rank == 0) {
        MPI_Send(out, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD);
        MPI_Recv(in, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    } else if (rank == 1) {
        MPI_Recv(in, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Send(out, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD);
    }
}

static void stream(void) {
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    if (rank > 1) return;
    for (int i = 0; i < window; i++) {
        if (rank == 0) MPI_Isend(out + i * bytes, bytes, MPI_BYTE, 1, 0, MPI_COMM_WORLD, &requests[i]);
        else MPI_Irecv(in + i * bytes, bytes, MPI_BYTE, 0, 0, MPI_COMM_WORLD, &requests[i]);
    }
    MPI_Waitall(window, requests, statuses);
    if (rank == 0) MPI_Recv(in, 0, MPI_BYTE, 1, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    else MPI_Send(out, 0, MPI_BYTE, 0, 1, MPI_COMM_WORLD);
}

static void bcast(void) { MPI_Bcast(rank == 0 ? out : in, bytes, MPI_BYTE, 0, MPI_COMM_WORLD); }
static void allreduce(void) { MPI_Allreduce(out, in, bytes / 8, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD); }
static void allgather(void) { MPI_Allgather(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, MPI_COMM_WORLD); }
static void alltoall(void) { MPI_Alltoall(out, bytes, MPI_BYTE, in, bytes, MPI_BYTE, MPI_COMM_WORLD); }

static void sweep(const char *only, const char *operation, void (*step)(void)) {
    if (!strstr(operation, only)) return;
    for (bytes = step == allreduce ? 8 : 1; bytes <= MAX_BYTES; bytes *= 2) {
        window = WINDOW_BYTES / bytes < WINDOW ? WINDOW_BYTES / bytes : WINDOW;
        memset(in, 0, bytes);
        char name[32];
        snprintf(name, sizeof name, "%s-%d", operation, bytes);
        stopwatch_measure(BRIEF, name, step == ping_pong ? 2 : step == stream ? window : 1, step);
        int expected = step == allreduce ? size : 1;
        if (rank == 1 && (in[0] != expected || in[bytes - 1] != expected)) {
            fprintf(stderr, "wrong data in %s of %d bytes\n", operation, bytes);
            MPI_Abort(MPI_COMM_WORLD, 1);
        }
    }
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    size_t buffer_bytes = (size_t)size * MAX_BYTES > WINDOW_BYTES ? (size_t)size * MAX_BYTES : WINDOW_BYTES;
    out = memset(aligned_alloc(4096, buffer_bytes), 1, buffer_bytes);
    in = memset(aligned_alloc(4096, buffer_bytes), 0, buffer_bytes);
    sweep(argv[1], "latency", ping_pong);
    sweep(argv[1], "stream", stream);
    sweep(argv[1], "bcast", bcast);
    sweep(argv[1], "allreduce", allreduce);
    sweep(argv[1], "allgather", allgather);
    sweep(argv[1], "alltoall", alltoall);
    MPI_Finalize();
}
