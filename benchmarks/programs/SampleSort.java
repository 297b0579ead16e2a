package programs;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;

/**
 * Sorts random keys across the ranks: splitters from a sample, an all-to-all, and a radix sort on each rank. The arguments are
 * the keys a rank and how often to sort. It prints a checksum that depends on the order. samplesort.c is its twin, with the
 * same local sort, since the two languages' own differ severalfold.
 */
public final class SampleSort {
    private static final int SAMPLES = 64;
    private static final int KEY_BITS = 30;
    private static final int DIGIT_BITS = 10;

    private final Intracomm world = MPI.COMM_WORLD;
    private final int ranks = world.getSize();
    private final int[] keys;
    private final int[] outgoing;
    private final int[] share;
    private final int[] spare;
    private long random = 1L + world.getRank();

    private SampleSort(int count) {
        keys = new int[count];
        outgoing = new int[count];
        share = new int[ranks * count];
        spare = new int[ranks * count];
    }

    public static void main(String[] args) {
        MPI.Init(args);
        SampleSort sort = new SampleSort(Integer.parseInt(args[0]));
        long checksum = 0;
        for (int sorts = Integer.parseInt(args[1]); sorts > 0; sorts--) {
            sort.fill();
            int count = sort.exchange(sort.splitters());
            sort.sortShare(count);
            checksum ^= sort.checksum(count);
        }
        if (MPI.COMM_WORLD.getRank() == 0) {
            System.out.println(checksum & Integer.MAX_VALUE);
        }
        MPI.Finalize();
    }

    private void fill() {
        for (int i = 0; i < keys.length; i++) {
            random = random * 6364136223846793005L + 1442695040888963407L;
            keys[i] = (int) (random >>> (Long.SIZE - KEY_BITS));
        }
    }

    private int[] splitters() {
        int[] sample = new int[ranks * SAMPLES];
        world.allGather(keys, SAMPLES, MPI.INT, sample, SAMPLES, MPI.INT);
        Arrays.sort(sample);
        int[] splitters = new int[ranks - 1];
        Arrays.setAll(splitters, i -> sample[(i + 1) * SAMPLES]);
        return splitters;
    }

    private static int owner(int key, int[] splitters) {
        int owner = 0;
        for (int splitter : splitters) {
            owner += (splitter - key) >>> 31;
        }
        return owner;
    }

    /** {@return how many keys this rank has been given} */
    private int exchange(int[] splitters) {
        int[] sent = new int[ranks];
        for (int key : keys) {
            sent[owner(key, splitters)]++;
        }
        int[] next = starts(sent);
        for (int key : keys) {
            outgoing[next[owner(key, splitters)]++] = key;
        }
        int[] received = new int[ranks];
        world.allToAll(sent, 1, MPI.INT, received, 1, MPI.INT);
        int[] places = starts(received);
        world.allToAllv(outgoing, sent, starts(sent), MPI.INT, share, received, places, MPI.INT);
        return places[ranks - 1] + received[ranks - 1];
    }

    private static int[] starts(int[] counts) {
        int[] starts = new int[counts.length];
        for (int i = 1; i < counts.length; i++) {
            starts[i] = starts[i - 1] + counts[i - 1];
        }
        return starts;
    }

    /** Three passes, which end in the spare array. */
    private void sortShare(int count) {
        pass(share, spare, count, 0);
        pass(spare, share, count, DIGIT_BITS);
        pass(share, spare, count, 2 * DIGIT_BITS);
    }

    private static void pass(int[] from, int[] to, int count, int shift) {
        int[] counts = new int[1 << DIGIT_BITS];
        for (int i = 0; i < count; i++) {
            counts[(from[i] >>> shift) & (counts.length - 1)]++;
        }
        int[] next = starts(counts);
        for (int i = 0; i < count; i++) {
            to[next[(from[i] >>> shift) & (next.length - 1)]++] = from[i];
        }
    }

    private long checksum(int count) {
        long sum = 0;
        for (int i = 1; i < count; i++) {
            if (spare[i - 1] > spare[i]) {
                throw new IllegalStateException("The keys are out of order.");
            }
            sum += spare[i] ^ i;
        }
        return world.allReduce(sum, MPI.SUM);
    }
}
