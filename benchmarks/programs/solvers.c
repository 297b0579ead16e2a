/* The native twin of Solvers.java: same arithmetic in the same order. */
#include <math.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JACOBI_STEPS = 500 };

static int rank, above, below, size, width, rows, length, steps;
static bool is_jacobi;
static double *known, *x, *residual, *direction, *scratch, norm;

static double known_at(int row, int column) {
    if (row < 1 || row > size || column < 1 || column > size) return 0;
    double angle = M_PI / (size + 1);
    return is_jacobi ? sin(angle * row) * sin(angle * column) : 1 + (7 * row + 3 * column) % 11;
}

static double sum(double share) {
    double result;
    MPI_Allreduce(&share, &result, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return result;
}

static void swap_halos(double *vector) {
    MPI_Sendrecv(vector + width, width, MPI_DOUBLE, above, 0, vector + (rows + 1) * width, width, MPI_DOUBLE, below, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(vector + rows * width, width, MPI_DOUBLE, below, 0, vector, width, MPI_DOUBLE, above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double relax(const double *cells, double *next) {
    double squares = 0;
    for (int row = 1; row <= rows; row++) {
        for (int i = row * width + 1; i <= row * width + size; i++) {
            double mean = (cells[i - 1] + cells[i + 1] + cells[i - width] + cells[i + width]) / 4;
            squares += (mean - cells[i]) * (mean - cells[i]);
            next[i] = mean;
        }
    }
    return squares;
}

static void jacobi(void) {
    memcpy(x, known, length * sizeof *x);
    double *cells = x, *next = scratch;
    for (steps = 0; steps < JACOBI_STEPS; steps++) {
        norm = sum(relax(cells, next));
        swap_halos(next);
        double *old = cells;
        cells = next;
        next = old;
    }
}

static void laplacian(const double *in, double *out) {
    for (int row = 1; row <= rows; row++) {
        for (int i = row * width + 1; i <= row * width + size; i++) {
            out[i] = 4 * in[i] - in[i - 1] - in[i + 1] - in[i - width] - in[i + width];
        }
    }
}

static void combine(double *out, const double *a, double factor, const double *b) {
    for (int i = width; i < (rows + 1) * width; i++) out[i] = a[i] + factor * b[i];
}

static double dot(const double *a, const double *b) {
    double products = 0;
    for (int i = width; i < (rows + 1) * width; i++) products += a[i] * b[i];
    return sum(products);
}

static void conjugate_gradients(void) {
    memset(x, 0, length * sizeof *x);
    laplacian(known, residual);
    memcpy(direction, residual, length * sizeof *direction);
    norm = dot(residual, residual);
    double goal = 1e-24 * norm;
    for (steps = 0; norm > goal && steps < 10 * size; steps++) {
        swap_halos(direction);
        laplacian(direction, scratch);
        double stride = norm / dot(direction, scratch);
        combine(x, x, stride, direction);
        combine(residual, residual, -stride, scratch);
        double previous = norm;
        norm = dot(residual, residual);
        combine(direction, residual, norm / previous, direction);
    }
}

static void check(void) {
    double factor = is_jacobi ? pow(cos(M_PI / (size + 1)), JACOBI_STEPS) : 1;
    for (int i = 0; i < length; i++) scratch[i] = x[i] / factor - known[i];
    double squares = dot(scratch, scratch), error = sqrt(squares / dot(known, known));
    if (!(error < 1e-6)) {
        fprintf(stderr, "The solution is wrong by %g.\n", error);
        MPI_Abort(MPI_COMM_WORLD, 1);
    }
}

int main(int argc, char **argv) {
    int ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
    below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
    is_jacobi = strcmp(argv[1], "jacobi") == 0;
    size = atoi(argv[2]);
    width = size + 2;
    int top = size * rank / ranks;
    rows = size * (rank + 1) / ranks - top;
    length = (rows + 2) * width;
    known = calloc(length, sizeof *known);
    for (int i = 0; i < length; i++) known[i] = known_at(top + i / width, i % width);
    x = calloc(length, sizeof *x);
    residual = calloc(length, sizeof *residual);
    direction = calloc(length, sizeof *direction);
    scratch = calloc(length, sizeof *scratch);
    for (int solves = atoi(argv[3]); solves > 0; solves--) (is_jacobi ? jacobi : conjugate_gradients)();
    check();
    if (rank == 0) printf("%.16e\n", norm);
    MPI_Finalize();
}
