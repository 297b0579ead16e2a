import dev.verba.api.mpi.Span;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import java.util.function.LongConsumer;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Times calls of the mpiJava API beside the same calls of our own, of which {@code mpj.jar} has a copy. Their batches take
 * turns in one job, so both find the cores equally far apart. Each argument is a pattern that picks cases.
 */
public final class BesideOwn {
    private static final double WARM_UP_SECONDS = 0.4;
    private static final double BATCH_SECONDS = 0.004;
    private static final int BATCHES = 31;

    private static final Intracomm WORLD = MPI.COMM_WORLD;
    private static final dev.verba.api.mpi.Intracomm OWN = dev.verba.api.mpi.MPI.COMM_WORLD;

    private static String[] patterns;
    private static int rank;
    private static Object localRank;
    private static Field rules;
    private static Object mpiJavaRules;

    private BesideOwn() {}

    public static void main(String[] args) throws ReflectiveOperationException {
        patterns = MPI.Init(args);
        rank = WORLD.Rank();
        findRules();
        if (rank == 0) {
            System.out.printf("%-26s %12s %12s %7s%n", "median µs", "mpiJava", "own", "ratio");
        }
        for (int bytes : new int[] {8, 256, 4 << 10, 32 << 10, 128 << 10, 512 << 10, 4 << 20}) {
            double[] data = new Random(rank).doubles(bytes / Double.BYTES).toArray();
            double[] result = new double[data.length];
            compare("ping-pong-" + bytes, steps -> pingPong(steps, data), steps -> ownPingPong(steps, data));
            compare(
                    "allreduce-" + bytes,
                    steps -> allReduce(steps, data, result),
                    steps -> ownAllReduce(steps, data, result));
            compare("bcast-" + bytes, steps -> broadcast(steps, data), steps -> ownBroadcast(steps, data));
        }
        for (int[] shape : new int[][] {{32, 32}, {100, 100}, {256, 256}, {64, 8192}, {1000, 1000}, {2000, 2000}}) {
            double[] flat = new Random(rank).doubles(shape[0] * shape[1]).toArray();
            double[][] rows = new double[shape[0]][];
            Arrays.setAll(rows, i -> Arrays.copyOfRange(flat, i * shape[1], (i + 1) * shape[1]));
            compare(
                    "rows-" + shape[0] + "x" + shape[1],
                    steps -> pingPong(steps, rows),
                    steps -> pingPong(steps, flat));
            compare(
                    "rows-only-made-" + shape[0] + "x" + shape[1],
                    steps -> pingPongAndMakeRows(steps, flat, rows),
                    steps -> pingPong(steps, flat));
        }
        MPI.Finalize();
    }

    /** Our own calls are timed without the rules that this API gives a rank's sends. */
    private static void findRules() throws ReflectiveOperationException {
        var current = Class.forName("dev.verba.api.mpi.LocalRank").getDeclaredMethod("current");
        current.setAccessible(true);
        localRank = current.invoke(null);
        rules = localRank.getClass().getDeclaredField("mpiJava");
        rules.setAccessible(true);
        mpiJavaRules = rules.get(localRank);
    }

    private static void compare(String name, LongConsumer layered, LongConsumer plain) throws IllegalAccessException {
        if (patterns.length > 0 && Arrays.stream(patterns).noneMatch(name::matches)) {
            return;
        }
        Object plainRules = name.startsWith("rows") ? mpiJavaRules : null;
        long steps = 1;
        for (double spent = 0, took = 0; spent < WARM_UP_SECONDS || took < BATCH_SECONDS; spent += 2 * took) {
            took = Math.min(seconds(layered, steps, mpiJavaRules), seconds(plain, steps, plainRules));
            steps *= took < BATCH_SECONDS ? 2 : 1;
        }
        double[][] figures = new double[3][BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            figures[0][i] = seconds(layered, steps, mpiJavaRules) * 1e6 / steps;
            figures[1][i] = seconds(plain, steps, plainRules) * 1e6 / steps;
            figures[2][i] = figures[0][i] / figures[1][i];
        }
        Arrays.stream(figures).forEach(Arrays::sort);
        if (rank == 0) {
            int middle = BATCHES / 2;
            System.out.printf(
                    Locale.ROOT,
                    "%-26s %12.3f %12.3f %7.2f%n",
                    name,
                    figures[0][middle],
                    figures[1][middle],
                    figures[2][middle]);
        }
    }

    private static double seconds(LongConsumer run, long steps, Object chosenRules) throws IllegalAccessException {
        OWN.barrier();
        rules.set(localRank, chosenRules);
        long start = System.nanoTime();
        run.accept(steps);
        double took = (System.nanoTime() - start) / 1e9;
        rules.set(localRank, mpiJavaRules);
        return OWN.allReduce(took, dev.verba.api.mpi.MPI.MAX);
    }

    private static void pingPong(long steps, double[] data) {
        for (long i = 0; i < 2 * steps; i++) {
            if (i % 2 == rank) {
                WORLD.Send(data, 0, data.length, MPI.DOUBLE, 1 - rank, 0);
            } else {
                WORLD.Recv(data, 0, data.length, MPI.DOUBLE, 1 - rank, 0);
            }
        }
    }

    private static void pingPong(long steps, double[][] rows) {
        for (long i = 0; i < 2 * steps; i++) {
            if (i % 2 == rank) {
                WORLD.Send(rows, 0, rows.length, MPI.OBJECT, 1 - rank, 0);
            } else {
                WORLD.Recv(rows, 0, rows.length, MPI.OBJECT, 1 - rank, 0);
            }
        }
    }

    /** A flat array, whose receiver also makes new rows and leaves them empty: what the JVM alone adds to rows. */
    private static void pingPongAndMakeRows(long steps, double[] data, double[][] rows) {
        for (long i = 0; i < 2 * steps; i++) {
            if (i % 2 == rank) {
                WORLD.Send(data, 0, data.length, MPI.DOUBLE, 1 - rank, 0);
            } else {
                WORLD.Recv(data, 0, data.length, MPI.DOUBLE, 1 - rank, 0);
                Arrays.setAll(rows, _ -> new double[data.length / rows.length]);
            }
        }
    }

    private static void ownPingPong(long steps, double[] data) {
        for (long i = 0; i < 2 * steps; i++) {
            if (i % 2 == rank) {
                OWN.send(Span.of(data), 1 - rank, 0);
            } else {
                OWN.recv(Span.of(data), 1 - rank, 0);
            }
        }
    }

    private static void allReduce(long steps, double[] data, double[] result) {
        for (long i = 0; i < steps; i++) {
            WORLD.Allreduce(data, 0, result, 0, data.length, MPI.DOUBLE, MPI.SUM);
        }
    }

    private static void ownAllReduce(long steps, double[] data, double[] result) {
        for (long i = 0; i < steps; i++) {
            OWN.allReduce(Span.of(data), Span.of(result), dev.verba.api.mpi.MPI.SUM);
        }
    }

    private static void broadcast(long steps, double[] data) {
        for (long i = 0; i < steps; i++) {
            WORLD.Bcast(data, 0, data.length, MPI.DOUBLE, 0);
        }
    }

    private static void ownBroadcast(long steps, double[] data) {
        for (long i = 0; i < steps; i++) {
            OWN.bcast(Span.of(data), 0);
        }
    }
}
