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
            int[] dims = new int[3], n = new int[3];
            CartComm.createDims(world.getSize(), dims);
            try (CartComm cart = world.createCart(dims, new boolean[] {true, true, true}, true)) {
                int[] at = cart.getCoords(cart.getRank());
                int phase = 0; // the sum of the block's first coordinates
                for (int d = 0; d < 3; d++) {
                    n[d] = N * (at[d] + 1) / dims[d] - N * at[d] / dims[d];
                    phase += N * at[d] / dims[d];
                }
                double[][][][] u = new double[2][n[0] + 2][n[1] + 2][n[2] + 2]; // this step's block and the next's
                for (int i = 1; i <= n[0]; i++)
                    for (int j = 1; j <= n[1]; j++)
                        for (int k = 1; k <= n[2]; k++) u[0][i][j][k] = Math.sin(ANGLE * (phase + i + j + k));

                for (int step = 0; step < STEPS; step++) {
                    cart.exchangeFaces(Span.of(u[step % 2]), 1);
                    relax(u[step % 2], u[1 - step % 2], n);
                }

                double decay = Math.pow(1 - 6 * RATE * (1 - Math.cos(ANGLE)), STEPS), error = 0;
                for (int i = 1; i <= n[0]; i++)
                    for (int j = 1; j <= n[1]; j++)
                        for (int k = 1; k <= n[2]; k++)
                            error += Math.abs(u[STEPS % 2][i][j][k] - decay * Math.sin(ANGLE * (phase + i + j + k)));
                error = cart.allReduce(error, MPI.SUM);
                if (!(error < 1e-9)) throw new IllegalStateException("The error is " + error + ".");
                if (cart.getRank() == 0) IO.println("The wave has decayed to %.4f, as it should.".formatted(decay));
            }
        });
    }

    static void relax(double[][][] u, double[][][] next, int[] n) {
        for (int i = 1; i <= n[0]; i++)
            for (int j = 1; j <= n[1]; j++)
                for (int k = 1; k <= n[2]; k++) {
                    double around = u[i - 1][j][k] + u[i + 1][j][k] + u[i][j - 1][k] + u[i][j + 1][k];
                    around += u[i][j][k - 1] + u[i][j][k + 1];
                    next[i][j][k] = u[i][j][k] + RATE * (around - 6 * u[i][j][k]);
                }
    }
}
