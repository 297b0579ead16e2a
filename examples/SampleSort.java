import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Span;

/**
 * Sorts keys that are spread over the ranks, so that rank 0 ends with the smallest. Samples of every rank's keys give the
 * boundaries between the ranks, and one exchange takes each key to its place.
 *
 * <pre>bin/mpiexec -n 4 examples/SampleSort.java</pre>
 */
final class SampleSort {
    private static final int KEYS_A_RANK = 20_000;

    void main(String[] args) {
        MPI.run(args, world -> {
            long[] keys =
                    new SplittableRandom(world.getRank()).longs(KEYS_A_RANK).toArray();
            long[] sorted = sort(world, keys.clone());

            long last = sorted.length == 0 ? Long.MIN_VALUE : sorted[sorted.length - 1];
            long lastBefore = world.exScan(last, MPI.MAX);
            boolean ordered = world.getRank() == 0 || sorted.length == 0 || lastBefore <= sorted[0];
            long keysLost = world.allReduce(keys.length - sorted.length, MPI.SUM);
            long sumLost = world.allReduce(
                    LongStream.of(keys).sum() - LongStream.of(sorted).sum(), MPI.SUM);
            if (!world.allReduce(ordered, MPI.LAND) || keysLost != 0 || sumLost != 0) {
                throw new IllegalStateException("Keys are lost, changed or out of order.");
            }
            int[] shares = world.gather(sorted.length, 0);
            if (world.getRank() == 0) {
                IO.println("The keys are in order. Each rank's share: " + Arrays.toString(shares));
            }
        });
    }

    private static long[] sort(Intracomm world, long[] keys) {
        int ranks = world.getSize();
        Arrays.sort(keys);

        long[] ownSamples = new long[ranks];
        Arrays.setAll(ownSamples, i -> keys[keys.length * i / ranks]);
        long[] samples = new long[ranks * ranks];
        world.allGather(Span.of(ownSamples), Span.of(samples));
        Arrays.sort(samples);

        int[] sendCounts = new int[ranks];
        int owner = 0;
        for (long key : keys) {
            while (owner + 1 < ranks && key >= samples[(owner + 1) * ranks + ranks / 2]) {
                owner++;
            }
            sendCounts[owner]++;
        }
        int[] receiveCounts = new int[ranks];
        world.allToAll(Span.of(sendCounts), Span.of(receiveCounts));
        long[] received = new long[IntStream.of(receiveCounts).sum()];
        world.allToAllv(Span.of(keys), sendCounts, Span.of(received), receiveCounts);
        Arrays.sort(received);
        return received;
    }
}
