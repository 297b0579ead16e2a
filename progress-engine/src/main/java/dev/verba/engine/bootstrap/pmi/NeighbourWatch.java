package dev.verba.engine.bootstrap.pmi;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.BooleanSupplier;

/**
 * Ends the job when the next rank on this host dies. Some launchers, such as {@code srun --mpi=pmi2}, let the others run on and
 * tell them nothing, and shared memory has no socket that would close.
 */
final class NeighbourWatch implements Runnable {
    private static final long NAP_NANOS = 250_000_000;

    /**
     * The launcher may end the job itself, and knows more; or the neighbour has finished, as this rank is about to. Naps are
     * counted in place of time, since this JVM may be paused too.
     */
    private static final int NAPS_OF_GRACE = 12;

    /** MPI_ERR_OTHER, as for a link that is lost. */
    private static final int STATUS = 16;

    private final Bootstrap job;
    private final int neighbour;
    private final long pid;
    private final BooleanSupplier finished;

    private NeighbourWatch(Bootstrap job, int neighbour, long pid, BooleanSupplier finished) {
        this.job = job;
        this.neighbour = neighbour;
        this.pid = pid;
        this.finished = finished;
    }

    /** Every rank calls it before a barrier. */
    static void publish(PmiClient client, int rank) {
        client.put(key(rank), namespace() + "-" + ProcessHandle.current().pid());
    }

    /** Does nothing if the neighbour is in a container of its own, where its number means another process. */
    static void start(PmiClient client, Bootstrap job, BooleanSupplier finished) {
        int[] here = job.hostRanks();
        int neighbour = here[(Arrays.binarySearch(here, job.rank()) + 1) % here.length];
        String published = neighbour == job.rank() ? null : client.get(key(neighbour));
        String prefix = namespace() + "-";
        if (published != null && published.matches(prefix + "[0-9]{1,18}")) {
            long pid = Long.parseLong(published.substring(prefix.length()));
            new HelperThread(
                            "verba-neighbour",
                            CrashReport.forHelpers(job),
                            new NeighbourWatch(job, neighbour, pid, finished))
                    .start();
        }
    }

    private static String key(int rank) {
        return rank + "-pid";
    }

    private static String namespace() {
        try {
            return String.valueOf(Files.getAttribute(Path.of("/proc/self/ns/pid"), "unix:ino"));
        } catch (IOException _) {
            return "0"; // Not Linux, and so there is only one.
        }
    }

    @Override
    public void run() {
        ProcessHandle process = ProcessHandle.of(pid).orElse(null);
        for (int napsSinceDeath = 0; !finished.getAsBoolean(); Uninterruptibly.parkNanos(NAP_NANOS)) {
            if ((process == null || !process.isAlive()) && ++napsSinceDeath > NAPS_OF_GRACE) {
                job.abort(
                        STATUS,
                        "[verba] rank " + job.rank() + ": rank " + neighbour
                                + " has died before MPI.Finalize, so the job was ended.");
            }
        }
    }
}
