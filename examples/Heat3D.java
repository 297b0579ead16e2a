import java.util.stream.IntStream;
import mpi.*;

/**
 * The heat equation in a periodic cube, by explicit steps of a 7-point stencil. Each rank holds a block of the cube in a
 * {@code double[][][]} with one layer of ghost cells. A sine wave keeps its shape and decays at a known rate, which is the check.
 *
 * <pre>bin/mpiexec -n 4 examples/Heat3D.java</pre>
 */
final class Heat3D {
    static final int N = 48, STEPS = 100;
    static final double RATE = 0.125, ANGLE = 2 * Math.PI / N;

    void main(String[] args) {
        MPI.run(args, world -> {
            int[] dims = new int[3];
            CartComm.createDims(world.getSize(), dims);
            try (CartComm cart = world.createCart(dims, new boolean[] {true, true, true}, true)) {
                int[] at = cart.getCoords(cart.getRank());
                int[] from = IntStream.range(0, 3).map(d -> N * at[d] / dims[d]).toArray();
                int[] n = IntStream.range(0, 3).map(d -> N * (at[d] + 1) / dims[d] - from[d]).toArray();
                double[][][] u = wave(from, n), next = wave(from, n);
                for (int step = 0; step < STEPS; step++) {
                    cart.exchangeFaces(Span.of(u), 1);
                    for (int i = 1; i <= n[0]; i++) for (int j = 1; j <= n[1]; j++) relax(u, i, j, next[i][j]);
                    double[][][] old = u;
                    u = next;
                    next = old;
                }
                double decay = Math.pow(1 - 6 * RATE * (1 - Math.cos(ANGLE)), STEPS), error = 0;
                double[][][] start = wave(from, n);
                for (int i = 1; i <= n[0]; i++)
                    for (int j = 1; j <= n[1]; j++)
                        for (int k = 1; k <= n[2]; k++) error += Math.abs(u[i][j][k] - decay * start[i][j][k]);
                error = cart.allReduce(error, MPI.SUM);
                if (!(error < 1e-9)) throw new IllegalStateException("The error is " + error + ".");
                if (cart.getRank() == 0) IO.println("The wave has decayed to %.4f, as it should.".formatted(decay));
            }
        });
    }

    static void relax(double[][][] u, int i, int j, double[] next) {
        double[] row = u[i][j];
        for (int k = 1; k < row.length - 1; k++) {
            double around = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k] + row[k - 1] + row[k + 1];
            next[k] = row[k] + RATE * (around - 6 * row[k]);
        }
    }

    /** A block of n cells from a place in the cube. Its ghost cells are 0 until they are exchanged. */
    static double[][][] wave(int[] from, int[] n) {
        double[][][] u = new double[n[0] + 2][n[1] + 2][n[2] + 2];
        for (int i = 1; i <= n[0]; i++)
            for (int j = 1; j <= n[1]; j++)
                for (int k = 1; k <= n[2]; k++) u[i][j][k] = Math.sin(ANGLE * (from[0] + i + from[1] + j + from[2] + k));
        return u;
    }
}
