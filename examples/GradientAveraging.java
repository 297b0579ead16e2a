import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;
import mpi.Span;

/**
 * Fits a linear model by data-parallel gradient descent. Each rank has all the weights and a share of the samples. The
 * gradient is averaged bucket by bucket, so that one bucket travels while the next is computed. The parameter lets that
 * happen while the rank makes no MPI call.
 *
 * <pre>bin/mpiexec -n 4 --mca mpi_async_progress true examples/GradientAveraging.java</pre>
 */
final class GradientAveraging {
    private static final int SAMPLES = 512;
    private static final int WEIGHTS = 64;
    private static final int BUCKET = 16;
    private static final int STEPS = 50;
    private static final float RATE = 2;

    void main(String[] args) {
        MPI.run(args, world -> {
            float[] truth = randomVector(-1);
            float[][] samples = IntStream.iterate(world.getRank(), i -> i < SAMPLES, i -> i + world.getSize())
                    .mapToObj(GradientAveraging::randomVector)
                    .toArray(float[][]::new);
            double[] labels =
                    Arrays.stream(samples).mapToDouble(x -> dot(truth, x)).toArray();

            float[] weights = new float[WEIGHTS];
            for (int step = 0; step < STEPS; step++) {
                float[] gradient = meanGradient(world, weights, samples, labels);
                for (int w = 0; w < WEIGHTS; w++) {
                    weights[w] -= RATE * gradient[w];
                }
            }

            float[] ofRankZero = weights.clone();
            world.bcast(Span.of(ofRankZero), 0);
            double error = IntStream.range(0, WEIGHTS)
                    .mapToDouble(w -> Math.abs(weights[w] - truth[w]))
                    .max()
                    .orElseThrow();
            if (!(error < 1e-4) || !Arrays.equals(weights, ofRankZero)) {
                throw new IllegalStateException("The weights differ between ranks, or are wrong by " + error + ".");
            }
            if (world.getRank() == 0) {
                System.out.printf("After %d steps all ranks have the same weights, right to %.1e.%n", STEPS, error);
            }
        });
    }

    private static float[] meanGradient(Intracomm world, float[] weights, float[][] samples, double[] labels) {
        float[] errors = new float[samples.length];
        for (int s = 0; s < samples.length; s++) {
            errors[s] = (float) (dot(weights, samples[s]) - labels[s]);
        }
        float[] gradient = new float[WEIGHTS];
        Request[] travelling = new Request[WEIGHTS / BUCKET];
        for (int bucket = 0; bucket < travelling.length; bucket++) {
            for (int s = 0; s < samples.length; s++) {
                for (int w = bucket * BUCKET; w < (bucket + 1) * BUCKET; w++) {
                    gradient[w] += errors[s] * samples[s][w] / SAMPLES;
                }
            }
            travelling[bucket] = world.iAllReduce(Span.of(gradient, bucket * BUCKET, BUCKET), MPI.SUM);
        }
        Request.waitAll(travelling);
        return gradient;
    }

    private static float[] randomVector(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] vector = new float[WEIGHTS];
        for (int w = 0; w < WEIGHTS; w++) {
            vector[w] = random.nextFloat(-1, 1);
        }
        return vector;
    }

    private static double dot(float[] a, float[] b) {
        double sum = 0;
        for (int w = 0; w < WEIGHTS; w++) {
            sum += (double) a[w] * b[w];
        }
        return sum;
    }
}
