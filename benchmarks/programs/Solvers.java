package programs;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Span;
import timing.Stopwatch;

/**
 * Jacobi iteration and conjugate gradients on a square grid, of which each rank owns a strip of rows. The arguments are
 * {@code jacobi} or {@code cg}, the grid's side, and how often to solve. It prints the last squared residual. Without the third
 * argument it times a step instead, without its MPI calls and with them. solvers.c is its twin.
 */
public final class Solvers {
    private static final int JACOBI_STEPS = 500;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int rank = world.getRank();
    private final int above = rank > 0 ? rank - 1 : MPI.PROC_NULL;
    private final int below = rank < world.getSize() - 1 ? rank + 1 : MPI.PROC_NULL;
    private final boolean jacobi;
    private final int size;
    private final int width;
    private final int top;
    private final int rows;

    // Each holds the strip inside a halo one cell wide, which stays 0 at the grid's rim.
    private final double[] known;
    private final double[] x;
    private final double[] residual;
    private final double[] direction;
    private final double[] scratch;

    private boolean communicating = true;
    private int steps;
    private double norm;

    private Solvers(boolean jacobi, int size) {
        this.jacobi = jacobi;
        this.size = size;
        width = size + 2;
        top = size * rank / world.getSize();
        rows = size * (rank + 1) / world.getSize() - top;
        known = new double[(rows + 2) * width];
        Arrays.setAll(known, i -> knownAt(top + i / width, i % width));
        x = new double[known.length];
        residual = new double[known.length];
        direction = new double[known.length];
        scratch = new double[known.length];
    }

    /** For Jacobi the grid's lowest mode, which each step shrinks by a known factor; otherwise a rough solution. */
    private double knownAt(int row, int column) {
        if (row < 1 || row > size || column < 1 || column > size) {
            return 0;
        }
        double angle = Math.PI / (size + 1);
        return jacobi ? Math.sin(angle * row) * Math.sin(angle * column) : 1 + (7 * row + 3 * column) % 11;
    }

    public static void main(String[] args) {
        MPI.Init(args);
        Solvers solvers = new Solvers(args[0].equals("jacobi"), Integer.parseInt(args[1]));
        if (args.length > 2) {
            solvers.report(Integer.parseInt(args[2]));
        } else {
            solvers.measure("computing", false);
            solvers.measure("step", true);
        }
        solvers.check();
        MPI.Finalize();
    }

    private void report(int solves) {
        for (int i = 0; i < solves; i++) {
            solve();
        }
        if (rank == 0) {
            System.out.println(norm);
        }
    }

    private void solve() {
        if (jacobi) {
            jacobi();
        } else {
            conjugateGradients();
        }
    }

    /** Left alone, a rank solves for its strip. The first solve finds how many steps each takes. */
    private void measure(String name, boolean together) {
        communicating = together;
        solve();
        Stopwatch.STANDARD.measure(name, steps, this::solve);
    }

    private void check() {
        double factor = jacobi ? Math.pow(Math.cos(Math.PI / (size + 1)), JACOBI_STEPS) : 1;
        Arrays.setAll(scratch, i -> x[i] / factor - known[i]);
        double error = Math.sqrt(dot(scratch, scratch) / dot(known, known));
        if (!(error < 1e-6)) {
            throw new IllegalStateException("The solution is wrong by " + error + ".");
        }
    }

    private void jacobi() {
        System.arraycopy(known, 0, x, 0, x.length);
        double[] cells = x;
        double[] next = scratch;
        for (steps = 0; steps < JACOBI_STEPS; steps++) { // An even number, which ends in x.
            norm = sum(relax(cells, next));
            swapHalos(next);
            double[] old = cells;
            cells = next;
            next = old;
        }
    }

    private double relax(double[] cells, double[] next) {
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

    private void conjugateGradients() {
        Arrays.fill(x, 0);
        laplacian(known, residual);
        System.arraycopy(residual, 0, direction, 0, direction.length);
        norm = dot(residual, residual);
        double goal = 1e-24 * norm;
        for (steps = 0; norm > goal && steps < 10 * size; steps++) {
            swapHalos(direction);
            laplacian(direction, scratch);
            double length = norm / dot(direction, scratch);
            combine(x, x, length, direction);
            combine(residual, residual, -length, scratch);
            double previous = norm;
            norm = dot(residual, residual);
            combine(direction, residual, norm / previous, direction);
        }
    }

    private void laplacian(double[] in, double[] out) {
        for (int row = 1; row <= rows; row++) {
            for (int i = row * width + 1; i <= row * width + size; i++) {
                out[i] = 4 * in[i] - in[i - 1] - in[i + 1] - in[i - width] - in[i + width];
            }
        }
    }

    private void combine(double[] out, double[] a, double factor, double[] b) {
        for (int i = width; i < (rows + 1) * width; i++) {
            out[i] = a[i] + factor * b[i];
        }
    }

    private double dot(double[] a, double[] b) {
        double products = 0;
        for (int i = width; i < (rows + 1) * width; i++) {
            products += a[i] * b[i];
        }
        return sum(products);
    }

    private double sum(double share) {
        return communicating ? world.allReduce(share, MPI.SUM) : share;
    }

    private void swapHalos(double[] vector) {
        if (communicating) {
            world.sendRecv(row(vector, 1), above, 0, row(vector, rows + 1), below, 0);
            world.sendRecv(row(vector, rows), below, 0, row(vector, 0), above, 0);
        }
    }

    private Span row(double[] vector, int row) {
        return Span.of(vector, row * width, width);
    }
}
