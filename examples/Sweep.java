import java.util.List;
import java.util.stream.IntStream;
import mpi.pool.MpiExecutor;

/**
 * A parameter sweep: at which angle does a ball fly furthest through the air? Rank 0 hands out the angles, and the other
 * ranks simulate the flights.
 *
 * <pre>bin/mpiexec -n 4 examples/Sweep.java</pre>
 */
public final class Sweep {
    private Sweep() {}

    public static void main(String[] args) {
        MpiExecutor.run(args, pool -> {
            double drag = 0.01;
            List<Double> ranges = pool.map(IntStream.range(0, 90), angle -> range(angle, drag));

            int best = ranges.indexOf(ranges.stream().max(Double::compare).orElseThrow());
            System.out.printf(
                    "The best of %d angles is %d degrees, for %.1f m.%n", ranges.size(), best, ranges.get(best));
            if (!ranges.equals(
                    IntStream.range(0, 90).mapToObj(angle -> range(angle, drag)).toList())) {
                throw new IllegalStateException("The ranges differ from those that one process finds.");
            }
        });
    }

    /** Returns how many metres a ball flies that leaves the ground at 50 m/s. */
    private static double range(int degrees, double drag) {
        double step = 1e-4;
        double vx = 50 * StrictMath.cos(Math.toRadians(degrees));
        double vy = 50 * StrictMath.sin(Math.toRadians(degrees));
        double x = 0;
        for (double y = 0; y >= 0; y += vy * step) {
            double braking = drag * Math.sqrt(vx * vx + vy * vy);
            vx -= braking * vx * step;
            vy -= (9.81 + braking * vy) * step;
            x += vx * step;
        }
        return x;
    }
}
