import java.util.Arrays;
import mpi.Comm;
import mpi.MPI;

/**
 * Jacobi iteration on strips of a plate, with an exchange each way and a reduction in every step. Run by profile-overhead.
 * Given a strip's rows, it prints the median nanoseconds of a step, and of a step without its MPI calls.
 */
public final class TimedJacobi {
    private static final int COLUMNS = 32;
    private static final int STEPS_IN_BATCH = 2000;
    private static final double WARM_UP_SECONDS = 3;
    private static final int BATCHES = 101;

    private final Comm world = MPI.COMM_WORLD;
    private final int up = world.getRank() > 0 ? world.getRank() - 1 : MPI.PROC_NULL;
    private final int down = world.getRank() < world.getSize() - 1 ? world.getRank() + 1 : MPI.PROC_NULL;
    private final double[] change = new double[1];
    private double[][] cells;
    private double[][] next;

    private TimedJacobi(int rows) {
        cells = new double[rows + 2][COLUMNS];
        next = new double[rows + 2][COLUMNS];
        for (int row = 0; row < rows + 2; row++) {
            // Warm throughout, since numbers near zero are slow.
            Arrays.setAll(cells[row], column -> 100 + column % 7);
            Arrays.fill(next[row], 100);
        }
    }

    public static void main(String[] args) {
        MPI.Init(args);
        TimedJacobi strip = new TimedJacobi(Integer.parseInt(args[0]));
        while (strip.world.allReduce(MPI.wtime(), MPI.MIN) < WARM_UP_SECONDS) {
            strip.timeBatch(true);
            strip.timeBatch(false);
        }
        long[] whole = new long[BATCHES];
        long[] computing = new long[BATCHES];
        for (int batch = 0; batch < BATCHES; batch++) {
            whole[batch] = strip.timeBatch(true);
            computing[batch] = strip.timeBatch(false);
        }
        Arrays.sort(whole);
        Arrays.sort(computing);
        if (strip.world.getRank() == 0) {
            System.out.println(whole[BATCHES / 2] + " " + computing[BATCHES / 2]);
        }
        MPI.Finalize();
    }

    private long timeBatch(boolean communicating) {
        world.barrier();
        long begin = System.nanoTime();
        for (int step = 0; step < STEPS_IN_BATCH; step++) {
            relax();
            if (communicating) {
                communicate();
            }
        }
        return (System.nanoTime() - begin) / STEPS_IN_BATCH;
    }

    private void communicate() {
        int last = cells.length - 2;
        world.sendRecv(cells[1], COLUMNS, MPI.DOUBLE, up, 0, cells[last + 1], COLUMNS, MPI.DOUBLE, down, 0);
        world.sendRecv(cells[last], COLUMNS, MPI.DOUBLE, down, 0, cells[0], COLUMNS, MPI.DOUBLE, up, 0);
        world.allReduce(change, 1, MPI.DOUBLE, MPI.MAX);
    }

    private void relax() {
        double largest = 0;
        for (int row = 1; row < cells.length - 1; row++) {
            double[] here = cells[row];
            for (int column = 1; column < COLUMNS - 1; column++) {
                double mean =
                        (cells[row - 1][column] + cells[row + 1][column] + here[column - 1] + here[column + 1]) / 4;
                largest = Math.max(largest, Math.abs(mean - here[column]));
                next[row][column] = mean;
            }
        }
        double[][] old = cells;
        cells = next;
        next = old;
        change[0] = largest;
    }
}
