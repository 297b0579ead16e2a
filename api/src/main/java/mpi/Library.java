package mpi;

import dev.verba.engine.bootstrap.JobAbortedError;
import java.time.Duration;

/**
 * The library, from {@link MPI#start} to the end of a {@code try} block:
 *
 * {@snippet :
 * try (Library library = MPI.start(args)) {
 *     Intracomm world = library.world();
 * }
 * }
 */
public final class Library implements AutoCloseable {
    /** How long an exception has to reach its thread's handler, which ends the job and shows it. */
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final LocalRank rank = LocalRank.current();

    Library() {}

    /** {@return {@link MPI#COMM_WORLD}} */
    public Intracomm world() {
        return MPI.COMM_WORLD;
    }

    /**
     * Calls {@code MPI_Finalize}, unless the program has. If an exception is leaving the block it waits for nobody, and the
     * job is aborted instead: with that exception, if nothing catches it, and otherwise when the thread ends, or after
     * three seconds at most.
     */
    @Override
    public void close() throws MPIException {
        if (MPI.isFinalized()) {
            return;
        }
        if (ThrowingCode.isClosing()) {
            Thread unwinding = Thread.currentThread();
            Throwable site = new Throwable();
            Thread.ofPlatform().name("verba-abort").daemon(false).start(() -> abortAfter(unwinding, site));
        } else {
            MPI.Finalize();
        }
    }

    private void abortAfter(Thread unwinding, Throwable site) {
        try {
            unwinding.join(GRACE);
            if (!rank.isFinalized()) {
                rank.abort(1, "left the block of MPI.start by an exception, which was caught outside it.", site);
            }
        } catch (InterruptedException | JobAbortedError _) {
            // The job has ended, and its ranks were threads of this process.
        }
    }
}
