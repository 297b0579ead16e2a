/* The native twin of SampleSort.java: same keys, same steps. */
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 64, KEY_BITS = 30, DIGIT_BITS = 10, DIGITS = 1 << DIGIT_BITS };

static int ranks, length, *keys, *outgoing, *share, *spare;
static uint64_t state;

static void fill(void) {
    for (int i = 0; i < length; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        keys[i] = state >> (64 - KEY_BITS);
    }
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

static void find_splitters(int *splitters) {
    int sample[ranks * SAMPLES];
    MPI_Allgather(keys, SAMPLES, MPI_INT, sample, SAMPLES, MPI_INT, MPI_COMM_WORLD);
    qsort(sample, ranks * SAMPLES, sizeof *sample, ascending);
    for (int i = 0; i < ranks - 1; i++) splitters[i] = sample[(i + 1) * SAMPLES];
}

static int owner(int key, const int *splitters, int count) {
    int owner = 0;
    for (int i = 0; i < count; i++) owner += (unsigned)(splitters[i] - key) >> 31;
    return owner;
}

static void find_starts(const int *counts, int *starts, int count) {
    starts[0] = 0;
    for (int i = 1; i < count; i++) starts[i] = starts[i - 1] + counts[i - 1];
}

static int exchange(const int *splitters) {
    int sent[ranks], next[ranks], received[ranks], places[ranks];
    for (int i = 0; i < ranks; i++) sent[i] = 0;
    for (int i = 0; i < length; i++) sent[owner(keys[i], splitters, ranks - 1)]++;
    find_starts(sent, next, ranks);
    for (int i = 0; i < length; i++) outgoing[next[owner(keys[i], splitters, ranks - 1)]++] = keys[i];
    MPI_Alltoall(sent, 1, MPI_INT, received, 1, MPI_INT, MPI_COMM_WORLD);
    find_starts(sent, next, ranks);
    find_starts(received, places, ranks);
    MPI_Alltoallv(outgoing, sent, next, MPI_INT, share, received, places, MPI_INT, MPI_COMM_WORLD);
    return places[ranks - 1] + received[ranks - 1];
}

static void pass(const int *from, int *to, int count, int shift) {
    int counts[DIGITS] = {0}, next[DIGITS];
    for (int i = 0; i < count; i++) counts[(from[i] >> shift) & (DIGITS - 1)]++;
    find_starts(counts, next, DIGITS);
    for (int i = 0; i < count; i++) to[next[(from[i] >> shift) & (DIGITS - 1)]++] = from[i];
}

static int64_t checksum(int count) {
    int64_t sum = 0, total;
    for (int i = 1; i < count; i++) {
        if (spare[i - 1] > spare[i]) MPI_Abort(MPI_COMM_WORLD, 1);
        sum += spare[i] ^ i;
    }
    MPI_Allreduce(&sum, &total, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    return total;
}

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    state = 1 + rank;
    length = atoi(argv[1]);
    keys = calloc(length, sizeof *keys);
    outgoing = calloc(length, sizeof *outgoing);
    share = calloc((size_t)ranks * length, sizeof *share);
    spare = calloc((size_t)ranks * length, sizeof *spare);
    int64_t all = 0;
    for (int sorts = atoi(argv[2]); sorts > 0; sorts--) {
        int splitters[ranks];
        fill();
        find_splitters(splitters);
        int count = exchange(splitters);
        pass(share, spare, count, 0);
        pass(spare, share, count, DIGIT_BITS);
        pass(share, spare, count, 2 * DIGIT_BITS);
        all ^= checksum(count);
    }
    if (rank == 0) printf("%d\n", (int)(all & INT32_MAX));
    MPI_Finalize();
}
