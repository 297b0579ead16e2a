import java.util.Arrays;
import java.util.List;
import mpi.Intracomm;
import mpi.MPI;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * Gives each of two executors the sum of both their 64 MiB arrays: by treeReduce and a broadcast, and by allReduce in a barrier
 * stage. Each figure is the median of the rounds that follow two for warming up. An argument gives their number.
 */
public final class AllReduceSpeed {
    private static final int DOUBLES = 8 << 20;
    private static final int WARM_UPS = 2;

    private AllReduceSpeed() {}

    public static void main(String[] args) {
        int rounds = WARM_UPS + (args.length > 0 ? Integer.parseInt(args[0]) : 7);
        try (JavaSparkContext spark = new JavaSparkContext()) {
            JavaRDD<double[]> parts =
                    spark.parallelize(List.of(1, 2), 2).map(AllReduceSpeed::part).cache();
            parts.count();
            double[] millis = new double[rounds];
            Arrays.setAll(millis, _ -> timeSpark(spark, parts));
            double ofSpark = median(millis);
            System.out.printf("treeReduce and broadcast %7.1f ms%n", ofSpark);
            for (String transport : List.of("shm", "tcp")) {
                // A property reaches the parameters of the next job that each executor joins.
                Training.withMpi(parts, (_, _) -> String.valueOf(System.setProperty("mca.btl", "self," + transport)))
                        .count();
                double ofMpi = Training.withMpi(parts, (own, world) -> timeMpi(own.getFirst(), world, transport, rounds))
                        .collect()
                        .getFirst();
                System.out.printf("allReduce over %s       %7.1f ms  %5.1f times faster%n", transport, ofMpi, ofSpark / ofMpi);
            }
        }
    }

    private static double[] part(int factor) {
        double[] part = new double[DOUBLES];
        Arrays.setAll(part, i -> factor * (i + 1.0));
        return part;
    }

    private static double timeSpark(JavaSparkContext spark, JavaRDD<double[]> parts) {
        long start = System.nanoTime();
        Broadcast<double[]> sum = spark.broadcast(parts.treeReduce((a, b) -> {
            double[] both = new double[DOUBLES];
            Arrays.setAll(both, i -> a[i] + b[i]);
            return both;
        }));
        parts.foreach(_ -> check(sum.value()));
        double millis = (System.nanoTime() - start) / 1e6;
        sum.destroy(true);
        return millis;
    }

    private static double timeMpi(double[] part, Intracomm world, String transport, int rounds) {
        if (!world.getTransport(1 - world.getRank()).equals(transport)) {
            throw new AssertionError("The link is not " + transport + ".");
        }
        double[] sum = new double[DOUBLES];
        double[] millis = new double[rounds];
        for (int round = 0; round < rounds; round++) {
            Arrays.fill(sum, -1);
            world.barrier();
            long start = System.nanoTime();
            world.allReduce(part, sum, DOUBLES, MPI.DOUBLE, MPI.SUM);
            check(sum);
            millis[round] = world.allReduce((System.nanoTime() - start) / 1e6, MPI.MAX);
        }
        return median(millis);
    }

    private static void check(double[] sum) {
        for (int i = 0; i < DOUBLES; i += 4099) {
            if (sum[i] != 3 * (i + 1.0)) {
                throw new AssertionError("Element " + i + " is " + sum[i] + ".");
            }
        }
    }

    private static double median(double[] millis) {
        double[] timed = Arrays.stream(millis).skip(WARM_UPS).sorted().toArray();
        return timed[timed.length / 2];
    }
}
