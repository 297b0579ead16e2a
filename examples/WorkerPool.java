import java.util.stream.IntStream;
import mpi.Intercomm;
import mpi.MPI;
import mpi.Status;

/**
 * A manager spawns workers, which count primes. Each gets a new range when it has finished the last.
 *
 * <pre>bin/mpiexec -n 1 examples/WorkerPool.java [WORKERS]</pre>
 */
public final class WorkerPool {
    private static final int LIMIT = 1_000_000;
    private static final int PRIMES_BELOW_LIMIT = 78_498;
    private static final int RANGE = 20_000;
    private static final int TAG = 0;

    private WorkerPool() {}

    public static void main(String[] args) {
        MPI.run(args, world -> {
            Intercomm manager = Intercomm.getParent();
            if (!manager.isNull()) {
                work(manager);
            } else if (world.getRank() == 0 && !manage(args.length > 0 ? Integer.parseInt(args[0]) : 3)) {
                throw new IllegalStateException("The count is wrong.");
            }
        });
    }

    private static boolean manage(int count) {
        // The workers inherit the class path, and so find this class.
        Intercomm workers = MPI.COMM_SELF.spawn("java", new String[] {"WorkerPool"}, count, MPI.INFO_NULL, 0, null);
        int primes = 0;
        int[] found = new int[1];
        for (int start = 0, working = count; working > 0; start += RANGE) {
            Status idle = workers.recv(found, 1, MPI.INT, MPI.ANY_SOURCE, TAG);
            primes += found[0];
            workers.send(new int[] {start}, 1, MPI.INT, idle.getSource(), TAG);
            if (start >= LIMIT) {
                working--;
            }
        }
        workers.disconnect();
        System.out.println(count + " workers found " + primes + " primes below " + LIMIT + ".");
        System.out.println(primes == PRIMES_BELOW_LIMIT ? "That is right." : "That is WRONG.");
        return primes == PRIMES_BELOW_LIMIT;
    }

    /** A start at or past the limit means that no work is left. */
    private static void work(Intercomm manager) {
        int[] found = {0};
        int[] start = new int[1];
        while (true) {
            manager.sendRecv(found, 1, MPI.INT, 0, TAG, start, 1, MPI.INT, 0, TAG);
            if (start[0] >= LIMIT) {
                break;
            }
            found[0] = (int) IntStream.range(start[0], start[0] + RANGE)
                    .filter(WorkerPool::isPrime)
                    .count();
        }
        manager.disconnect();
    }

    private static boolean isPrime(int number) {
        for (int divisor = 2; divisor * divisor <= number; divisor++) {
            if (number % divisor == 0) {
                return false;
            }
        }
        return number > 1;
    }
}
