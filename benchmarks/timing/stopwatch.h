/* The native twin of Stopwatch.java and CoreDistance.java: same timing. It prints a line for each batch. */
#include <fcntl.h>
#include <mpi.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

struct stopwatch {
    double warm_up_seconds, batch_seconds;
    int batches;
};
static const struct stopwatch STANDARD = {0.5, 0.02, 9};

enum { TRIPS = 4096, LINES = 16, STRIDE_BYTES = 256 };

static double bounce(char *lines, int rank) {
    static long ticket;
    double start = MPI_Wtime();
    for (int i = 0; i < TRIPS / 2; i++) {
        _Atomic long *at = (_Atomic long *)(lines + i % LINES * STRIDE_BYTES);
        long ping = ++ticket, pong = ++ticket;
        if (rank == 0) atomic_store_explicit(at, ping, memory_order_release);
        while (atomic_load_explicit(at, memory_order_acquire) != (rank == 0 ? pong : ping)) {}
        if (rank == 1) atomic_store_explicit(at, pong, memory_order_release);
    }
    return (MPI_Wtime() - start) * 1e9;
}

static double core_distance_nanos(int rank) {
    static char *lines;
    const char *path = getenv("BENCHMARK_LINES");
    if (!path || rank > 1) return 1;
    if (!lines) lines = mmap(NULL, LINES * STRIDE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, open(path, O_RDWR), 0);
    if (lines == MAP_FAILED) {
        perror(path);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
    double first = bounce(lines, rank), second = bounce(lines, rank);
    return (first < second ? first : second) / TRIPS;
}

static double batch_seconds(void (*step)(void), long steps) {
    MPI_Barrier(MPI_COMM_WORLD);
    double start = MPI_Wtime();
    for (long i = 0; i < steps; i++) step();
    return MPI_Wtime() - start;
}

static double slowest(double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return own;
}

static void stopwatch_measure(struct stopwatch watch, const char *name, int operations_in_step, void (*step)(void)) {
    int rank;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    long steps = 1;
    for (double spent = 0, took = 0; spent < watch.warm_up_seconds || took < watch.batch_seconds; spent += took) {
        took = slowest(batch_seconds(step, steps));
        core_distance_nanos(rank);
        if (took < watch.batch_seconds) steps *= 2;
    }
    double micros[watch.batches], distances[watch.batches + 1];
    distances[0] = core_distance_nanos(rank);
    for (int i = 0; i < watch.batches; i++) {
        micros[i] = slowest(batch_seconds(step, steps) * 1e6 / steps / operations_in_step);
        distances[i + 1] = core_distance_nanos(rank);
    }
    for (int i = 0; i < watch.batches && rank == 0; i++)
        printf("%s %.4f %.1f %.1f\n", name, micros[i], distances[i], distances[i + 1]);
}
