import java.nio.LongBuffer;
import java.util.stream.LongStream;
import mpi.Comm;
import mpi.MPI;
import mpi.Win;

/**
 * Counts primes with no manager. Each rank draws its next task from a counter on rank 0, which is working too, and adds
 * the answer to a table there.
 *
 * <pre>bin/mpiexec -n 4 examples/WorkQueue.java</pre>
 */
public final class WorkQueue {
    private static final int TASKS = 200;
    private static final int NUMBERS_A_TASK = 1000;

    // Rank 0's part of the window, in longs: the next task, and then each task's answer.
    private static final int NEXT_TASK = 0;
    private static final int ANSWERS = 1;

    private WorkQueue() {}

    public static void main(String[] args) {
        MPI.run(args, WorkQueue::work);
    }

    private static void work(Comm world) {
        int rank = world.getRank();
        long bytes = rank == 0 ? (ANSWERS + TASKS) * (long) Long.BYTES : 0;
        boolean right = true;

        try (Win win = Win.allocate(bytes, Long.BYTES, MPI.INFO_NULL, world)) {
            win.lockAll(0);
            for (long task = draw(win); task < TASKS; task = draw(win)) {
                win.accumulate(new long[] {primesIn(task)}, 1, MPI.LONG, 0, ANSWERS + task, 1, MPI.LONG, MPI.SUM);
            }
            win.unlockAll();
            world.barrier();

            if (rank == 0) {
                win.lock(MPI.LOCK_SHARED, 0, 0);
                LongBuffer table = win.getMemory().getBuffer().asLongBuffer();
                long total = 0;
                // Every task has primes, so one that was skipped or done twice shows.
                for (int task = 0; task < TASKS; task++) {
                    total += table.get(ANSWERS + task);
                    right &= table.get(ANSWERS + task) == primesIn(task);
                }
                win.unlock(0);
                System.out.println(total + " primes below " + TASKS * NUMBERS_A_TASK + ", in " + TASKS + " tasks");
                System.out.println(right ? "Each task was done once." : "Some tasks were LOST or REPEATED.");
            }
        }
        if (!right) {
            throw new IllegalStateException("The table of answers is wrong.");
        }
    }

    private static long draw(Win win) {
        long[] task = new long[1];
        win.fetchAndOp(new long[] {1}, task, MPI.LONG, 0, NEXT_TASK, MPI.SUM);
        win.flush(0);
        return task[0];
    }

    private static long primesIn(long task) {
        return LongStream.range(task * NUMBERS_A_TASK, (task + 1) * NUMBERS_A_TASK)
                .filter(WorkQueue::isPrime)
                .count();
    }

    private static boolean isPrime(long number) {
        for (long divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return number >= 2;
    }
}
