import mpi.Intracomm;
import mpi.MPI;
import mpi.Span;

/**
 * Solves Poisson's equation on a square grid by conjugate gradients. Each rank owns a strip of rows. An iteration swaps
 * one row with each neighbour and takes two dot products.
 *
 * <pre>bin/mpiexec -n 4 examples/ConjugateGradients.java [SIZE]</pre>
 */
final class ConjugateGradients {
    void main(String[] args) {
        MPI.run(args, world -> {
            int size = args.length > 0 ? Integer.parseInt(args[0]) : 64;
            if (size < 1) {
                throw new IllegalArgumentException("SIZE must be at least 1");
            }
            Strip strip = new Strip(world, size);

            // The right-hand side is made from a known solution, with no communication.
            double[] exact = strip.knownSolution();
            double[] residual = strip.newVector();
            strip.laplacian(exact, residual);
            double[] direction = residual.clone();
            double[] product = strip.newVector();
            double[] x = strip.newVector();

            world.barrier();
            double start = MPI.wtime();
            double norm = strip.dot(residual, residual);
            double goal = 1e-24 * norm;
            int iterations = 0;
            for (; norm > goal && iterations < 10 * size; iterations++) {
                strip.swapHalos(direction);
                strip.laplacian(direction, product);
                double step = norm / strip.dot(direction, product);
                strip.combine(x, x, step, direction);
                strip.combine(residual, residual, -step, product);
                double previous = norm;
                norm = strip.dot(residual, residual);
                strip.combine(direction, residual, norm / previous, direction);
            }
            double seconds = MPI.wtime() - start;

            strip.combine(x, x, -1, exact);
            double error = Math.sqrt(strip.dot(x, x) / strip.dot(exact, exact));
            if (!(error < 1e-6)) {
                throw new IllegalStateException("The solution is wrong by " + error + ".");
            }
            if (world.getRank() == 0) {
                System.out.printf(
                        "%d x %d unknowns, %d ranks, %d iterations%n", size, size, world.getSize(), iterations);
                System.out.printf("time: %.3f s%nThe solution is right to %.1e.%n", seconds, error);
            }
        });
    }

    /** One rank's rows. A vector holds them inside a halo one cell wide, which stays 0 at the grid's rim. */
    private static final class Strip {
        private final Intracomm world;
        private final int size;
        private final int width;
        private final int top;
        private final int rows;
        private final int above;
        private final int below;

        Strip(Intracomm world, int size) {
            this.world = world;
            this.size = size;
            int rank = world.getRank();
            int owners = Math.min(world.getSize(), size); // any further ranks have no rows
            width = size + 2;
            top = size * Math.min(rank, owners) / owners;
            rows = size * Math.min(rank + 1, owners) / owners - top;
            above = rank > 0 && rank < owners ? rank - 1 : MPI.PROC_NULL;
            below = rank + 1 < owners ? rank + 1 : MPI.PROC_NULL;
        }

        double[] newVector() {
            return new double[Math.multiplyExact(rows + 2, width)];
        }

        double[] knownSolution() {
            double[] vector = newVector();
            for (int i = 0; i < vector.length; i++) {
                int row = top + i / width;
                int column = i % width;
                boolean inside = row >= 1 && row <= size && column >= 1 && column <= size;
                vector[i] = inside ? 2 + Math.sin(0.3 * row) * Math.cos(0.2 * column) : 0;
            }
            return vector;
        }

        void swapHalos(double[] vector) {
            world.sendRecv(row(vector, 1), above, 0, row(vector, rows + 1), below, 0);
            world.sendRecv(row(vector, rows), below, 0, row(vector, 0), above, 0);
        }

        private Span row(double[] vector, int row) {
            return Span.of(vector, row * width, width);
        }

        void laplacian(double[] in, double[] out) {
            for (int row = 1; row <= rows; row++) {
                for (int i = row * width + 1; i <= row * width + size; i++) {
                    out[i] = 4 * in[i] - in[i - 1] - in[i + 1] - in[i - width] - in[i + width];
                }
            }
        }

        /** Sets {@code out} to {@code a + factor * b}. */
        void combine(double[] out, double[] a, double factor, double[] b) {
            for (int i = width; i < (rows + 1) * width; i++) {
                out[i] = a[i] + factor * b[i];
            }
        }

        double dot(double[] a, double[] b) {
            double sum = 0;
            for (int i = width; i < (rows + 1) * width; i++) {
                sum += a[i] * b[i];
            }
            return world.allReduce(sum, MPI.SUM);
        }
    }
}
