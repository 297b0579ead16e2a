import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Rendezvous;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;

/** Trains a logistic regression in one barrier stage. Each task keeps its rows, and the tasks add their gradients by MPI. */
public final class Training {
    private static final int TASKS = 2;
    private static final int FEATURES = 20;
    private static final int ROWS = 20_000;
    private static final int STEPS = 200;

    /** What a task does with its partition and the job of all tasks. */
    interface Task<T, R> extends Serializable {
        R run(List<T> partition, Intracomm world) throws Exception;
    }

    private Training() {}

    public static void main(String[] args) {
        try (JavaSparkContext spark = new JavaSparkContext()) {
            JavaRDD<double[]> rows = spark.parallelize(
                            IntStream.range(0, ROWS).boxed().toList(), TASKS)
                    .map(Training::row);
            List<double[]> models = withMpi(rows, Training::train).collect();
            double[] weights = models.getFirst();
            long right = rows.filter(row -> (score(weights, row) > 0) == (row[FEATURES] > 0))
                    .count();
            System.out.println("The tasks agree: " + models.stream().allMatch(each -> Arrays.equals(each, weights)));
            System.out.println("Accuracy: " + 100 * right / ROWS + "%");
        }
    }

    /** {@return each task's result} Spark's Java API has no barrier stages, so this goes through Scala's. */
    static <T, R> JavaRDD<R> withMpi(JavaRDD<T> data, Task<T, R> task) {
        ClassTag<R> anything = ClassTag.apply(Object.class);
        InBarrierStage<T, R> stage = new InBarrierStage<>(data.getNumPartitions(), task);
        return JavaRDD.fromRDD(data.rdd().barrier().mapPartitions(stage, false, anything), anything);
    }

    private record InBarrierStage<T, R>(int tasks, Task<T, R> task)
            implements scala.Function1<scala.collection.Iterator<T>, scala.collection.Iterator<R>>, Serializable {
        @Override
        public scala.collection.Iterator<R> apply(scala.collection.Iterator<T> items) {
            List<T> partition = new ArrayList<>();
            CollectionConverters.asJava(items).forEachRemaining(partition::add);
            BarrierTaskContext context = BarrierTaskContext.get();
            Rendezvous rendezvous = Rendezvous.of(context.partitionId(), tasks, context::allGather)
                    .cancelWhen(context::isInterrupted);
            R result = MPI.call(rendezvous, world -> task.run(partition, world));
            return CollectionConverters.asScala(List.of(result).iterator());
        }
    }

    private static double[] train(List<double[]> rows, Intracomm world) {
        int allRows = world.allReduce(rows.size(), MPI.SUM);
        double[] weights = new double[FEATURES];
        for (int step = 0; step < STEPS; step++) {
            double[] gradient = new double[FEATURES];
            for (double[] row : rows) {
                double error = 1 / (1 + Math.exp(-score(weights, row))) - row[FEATURES];
                Arrays.setAll(gradient, i -> gradient[i] + error * row[i]);
            }
            world.allReduce(gradient, FEATURES, MPI.DOUBLE, MPI.SUM);
            Arrays.setAll(weights, i -> weights[i] - gradient[i] / allRows);
        }
        return weights;
    }

    private static double score(double[] weights, double[] row) {
        double sum = 0;
        for (int i = 0; i < FEATURES; i++) {
            sum += weights[i] * row[i];
        }
        return sum;
    }

    /** {@return made-up features, and then a label that a plane decides} */
    private static double[] row(int number) {
        double[] row = new SplittableRandom(number).doubles(FEATURES + 1, -1, 1).toArray();
        double[] plane = IntStream.range(0, FEATURES).mapToDouble(Math::cos).toArray();
        row[FEATURES] = score(plane, row) > 0 ? 1 : 0;
        return row;
    }
}
