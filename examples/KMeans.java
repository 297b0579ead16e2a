import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.MPI;
import mpi.Span;

/**
 * Clusters points in the plane by Lloyd's algorithm. Each rank owns a share of the points, and all hold the centres.
 *
 * <pre>bin/mpiexec -n 4 examples/KMeans.java</pre>
 */
final class KMeans {
    private static final int POINTS = 20_000;

    /** The points are scattered round these. */
    private static final double[][] SOURCES = {{0, 0}, {6, 1}, {2, 7}, {9, 8}};

    void main(String[] args) {
        MPI.run(args, world -> {
            double[][] points = IntStream.iterate(world.getRank(), i -> i < POINTS, i -> i + world.getSize())
                    .mapToObj(KMeans::point)
                    .toArray(double[][]::new);
            double[][] centres = {{3, 3}, {5, 3}, {3, 5}, {5, 5}};
            int[] clusters = new int[points.length];

            int rounds = 0;
            for (int moved = 1; moved > 0; rounds++) {
                moved = 0;
                double[] totals = new double[3 * centres.length]; // x, y and the number of points, for each centre
                for (int i = 0; i < points.length; i++) {
                    int k = nearest(centres, points[i]);
                    moved += k == clusters[i] ? 0 : 1;
                    clusters[i] = k;
                    totals[3 * k] += points[i][0];
                    totals[3 * k + 1] += points[i][1];
                    totals[3 * k + 2]++;
                }
                world.allReduce(Span.of(totals), MPI.SUM);
                moved = world.allReduce(moved, MPI.SUM);
                Arrays.setAll(centres, k ->
                        new double[] {totals[3 * k] / totals[3 * k + 2], totals[3 * k + 1] / totals[3 * k + 2]});
            }

            for (int k = 0; k < centres.length; k++) {
                if (!(distance(centres[k], SOURCES[k]) < 0.05)) {
                    throw new IllegalStateException("Centre " + k + " ended at " + Arrays.toString(centres[k]) + ".");
                }
                if (world.getRank() == 0) {
                    System.out.printf("centre %d: %6.3f %6.3f%n", k, centres[k][0], centres[k][1]);
                }
            }
            if (world.getRank() == 0) {
                IO.println("All " + centres.length + " clusters of " + POINTS + " points were found in " + rounds
                        + " rounds.");
            }
        });
    }

    /** The same on any number of ranks. */
    private static double[] point(int index) {
        SplittableRandom random = new SplittableRandom(index);
        double[] source = SOURCES[index % SOURCES.length];
        return new double[] {source[0] + random.nextGaussian(), source[1] + random.nextGaussian()};
    }

    private static int nearest(double[][] centres, double[] point) {
        int best = 0;
        for (int k = 1; k < centres.length; k++) {
            if (distance(centres[k], point) < distance(centres[best], point)) {
                best = k;
            }
        }
        return best;
    }

    private static double distance(double[] a, double[] b) {
        return Math.sqrt((a[0] - b[0]) * (a[0] - b[0]) + (a[1] - b[1]) * (a[1] - b[1]));
    }
}
