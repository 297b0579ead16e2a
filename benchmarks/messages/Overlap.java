package messages;

import java.util.Arrays;
import java.util.Locale;
import java.util.concurrent.locks.LockSupport;
import mpi.Intracomm;
import mpi.Library;
import mpi.MPI;
import mpi.Request;
import mpi.Span;
import timing.Spread;

/**
 * Shows how much of an {@code iAllReduce} of a {@code float[]} is done while its caller sleeps. Run it with and without
 * {@code --mca mpi_async_progress true}. The one argument, which may be left out, is the array's size in MiB.
 */
public final class Overlap {
    private static final int WARM_UP_ROUNDS = 20;
    private static final int ROUNDS = 11;
    /** The caller sleeps for so many times what the reduction takes alone. */
    private static final int SLEEP_FACTOR = 3;

    private Overlap() {}

    public static void main(String[] args) {
        try (Library library = MPI.start(args)) {
            Intracomm world = library.world();
            int mebibytes = args.length > 0 ? Integer.parseInt(args[0]) : 16;
            float[] values = new float[Math.toIntExact(((long) mebibytes << 20) / Float.BYTES)];
            double alone = Spread.ofRounds(WARM_UP_ROUNDS, ROUNDS, () -> secondsInCalls(world, values, 0))
                    .median();
            double left = Spread.ofRounds(0, ROUNDS, () -> secondsInCalls(world, values, SLEEP_FACTOR * alone))
                    .median();
            if (world.getRank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "%d MiB on %d ranks: %.2f ms in MPI calls with no sleep, %.2f ms with a sleep of %.2f ms;"
                                + " overlap %.0f%%%n",
                        mebibytes,
                        world.getSize(),
                        1e3 * alone,
                        1e3 * left,
                        1e3 * SLEEP_FACTOR * alone,
                        100 * (1 - left / alone));
            }
        }
    }

    /** {@return the slowest rank's time in starting the reduction and waiting for it} */
    private static double secondsInCalls(Intracomm world, float[] values, double sleepSeconds) {
        Arrays.fill(values, world.getRank() + 1);
        world.barrier();
        double start = MPI.wtime();
        Request request = world.iAllReduce(Span.of(values), MPI.SUM);
        double asleep = MPI.wtime();
        for (double left = sleepSeconds; left > 0; left = asleep + sleepSeconds - MPI.wtime()) {
            LockSupport.parkNanos((long) (left * 1e9));
        }
        double awake = MPI.wtime();
        request.waitFor();
        double seconds = world.allReduce(asleep - start + MPI.wtime() - awake, MPI.MAX);
        check(values, world.getSize() * (world.getSize() + 1) / 2f);
        return seconds;
    }

    private static void check(float[] values, float expected) {
        for (float value : values) {
            if (value != expected) {
                throw new AssertionError("A sum is " + value + ", not " + expected + ".");
            }
        }
    }
}
