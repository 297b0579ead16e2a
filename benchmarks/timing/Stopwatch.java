package timing;

import java.util.Locale;
import java.util.function.LongConsumer;
import mpi.MPI;

/**
 * Times a step on all ranks: it warms up, doubling the steps until a batch is long enough, and then times batches. The
 * slowest rank's time counts. {@code -Dbenchmark.warmUp=SECONDS} replaces the time of warming up. stopwatch.h is its twin.
 */
public record Stopwatch(double warmUpSeconds, double batchSeconds, int batches) {
    public static final Stopwatch STANDARD = new Stopwatch(0.5, 0.02, 9);

    public Stopwatch {
        warmUpSeconds = Double.parseDouble(System.getProperty("benchmark.warmUp", Double.toString(warmUpSeconds)));
    }

    /**
     * Rank 0 prints the name and the median microseconds of one of the step's operations. Where the {@link CoreDistance}
     * is measured it prints a line for each batch instead, with the distance before and after.
     */
    public void measure(String name, int operationsInStep, Runnable step) {
        LongConsumer run = repeating(step);
        long steps = warmUp(run);
        double[] micros = new double[batches];
        double[] distances = new double[batches + 1];
        distances[0] = CoreDistance.nanos();
        for (int i = 0; i < batches; i++) {
            micros[i] = slowest(seconds(run, steps) * 1e6 / (double) (steps * operationsInStep));
            distances[i + 1] = CoreDistance.nanos();
        }
        if (MPI.COMM_WORLD.getRank() != 0) {
            return;
        }
        if (!CoreDistance.isMeasured()) {
            System.out.printf(Locale.ROOT, "%s %.4f%n", name, Spread.of(micros).median());
            return;
        }
        for (int i = 0; i < batches; i++) {
            System.out.printf(Locale.ROOT, "%s %.4f %.1f %.1f%n", name, micros[i], distances[i], distances[i + 1]);
        }
    }

    /** {@return how many steps make a batch} The run is given the number of steps to take. */
    public long warmUp(LongConsumer run) {
        long steps = 1;
        for (double spent = 0, took = 0; spent < warmUpSeconds || took < batchSeconds; spent += took) {
            took = slowest(seconds(run, steps));
            var _ = CoreDistance.nanos(); // The JIT must see this too.
            steps *= took < batchSeconds ? 2 : 1;
        }
        return steps;
    }

    public static LongConsumer repeating(Runnable step) {
        return steps -> {
            for (long i = 0; i < steps; i++) {
                step.run();
            }
        };
    }

    /** {@return this rank's time for a batch that all ranks begin together} */
    public static double seconds(LongConsumer run, long steps) {
        MPI.COMM_WORLD.barrier();
        long start = System.nanoTime();
        run.accept(steps);
        return (double) (System.nanoTime() - start) / 1e9;
    }

    private static double slowest(double own) {
        return MPI.COMM_WORLD.allReduce(own, MPI.MAX);
    }
}
