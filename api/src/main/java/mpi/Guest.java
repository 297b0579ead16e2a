package mpi;

import dev.verba.engine.bootstrap.JobAbortedError;
import dev.verba.engine.joined.JoinedJob;
import dev.verba.engine.os.HelperThread;
import dev.verba.engine.os.Uninterruptibly;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank in a process that is not its own. When its job is aborted a thread releases the engine, whatever the program is
 * doing. Calls throw only after that, so by then nothing touches the program's buffers.
 */
final class Guest {
    /** Where every guest's clock starts, since a thread of the host's cannot say which it is asking. */
    static final long EPOCH_NANOS = System.nanoTime();

    /** What a rank of {@link MPI#join} publishes. */
    static final String HIDES_EXCEPTIONS = "closes";

    private static final AtomicInteger PRESENT = new AtomicInteger();

    /** A program that has made no MPI call for so long after an abort is interrupted. */
    private static final Duration INTERRUPT_TIME = Duration.ofMillis(300);

    /** Only a callback of the program's that hangs inside the engine uses it up. */
    private static final Duration RELEASE_TIME = Duration.ofSeconds(10);

    private static final long NAP_NANOS = 1_000_000;

    private final LocalRank rank;
    private final JoinedJob job;
    private final HelperThread releaser;

    /**
     * Whether a peer's Finalize may be all that tells of its exception. A host always has threads that can run, so a wait for
     * that peer is then taken for hopeless without regard to those that have never called MPI.
     */
    final boolean mayHideExceptions;

    /** Whether the program knows of the abort. */
    private volatile boolean told;

    // Guarded by this.
    private @Nullable Thread runner;
    private boolean hasInterruptedRunner;
    private boolean gone;

    Guest(LocalRank rank, JoinedJob job) {
        this.rank = rank;
        this.job = job;
        this.mayHideExceptions =
                IntStream.range(0, job.size()).anyMatch(peer -> job.get(peer, HIDES_EXCEPTIONS) != null);
        this.releaser = new HelperThread(
                "verba-release",
                (_, e) -> rank.engine.diagnostics().notice("could not release all: " + e),
                this::release);
    }

    /** {@return whether any rank is a guest of this JVM} */
    static boolean isAnyPresent() {
        return PRESENT.get() > 0;
    }

    /** Call it once the rank is in its slot. */
    void arrive() {
        PRESENT.incrementAndGet();
        job.whenAborted(cause -> {
            rank.lock.brokenBy = cause;
            releaser.start();
        });
    }

    boolean isAborted() {
        return job.isAborted();
    }

    private void release() {
        JobAbortedError cause = job.abortCause();
        try {
            rank.slot.tellToolsOfAbort();
            while (!rank.dropOut()) {
                Uninterruptibly.parkNanos(NAP_NANOS);
            }
            RequestFuture.failSome(rank, _ -> true, () -> exceptionFor(cause, job.rank(), "a request's future"));
        } finally {
            job.close();
            rank.slot.uninstall();
        }
        for (long start = System.nanoTime(); !told && hasRunner(); Uninterruptibly.parkNanos(NAP_NANOS)) {
            if (System.nanoTime() - start > INTERRUPT_TIME.toNanos()) {
                interruptRunner();
            }
        }
    }

    private synchronized boolean hasRunner() {
        return runner != null;
    }

    private synchronized void interruptRunner() {
        if (runner != null && !runner.isInterrupted()) {
            hasInterruptedRunner = true;
            runner.interrupt();
        }
        runner = null;
    }

    /** {@return what a call throws in a job that has been aborted} */
    MPIException aborted() {
        awaitRelease();
        return exceptionFor(job.abortCause(), job.rank());
    }

    /** The release waits for a callback, which therefore must not wait for it. */
    private void awaitRelease() {
        told = true;
        if (!rank.lock.isHeldHere() && !releaser.equals(Thread.currentThread())) {
            Uninterruptibly.join(releaser, RELEASE_TIME);
        }
    }

    static MPIException exceptionFor(JobAbortedError abort, int rank) {
        return exceptionFor(abort, rank, CallSite.methodName());
    }

    private static MPIException exceptionFor(JobAbortedError abort, int rank, String call) {
        String text = ErrorNames.of(MPI.ERR_PROC_ABORTED) + ": rank " + rank + ", in " + call + ": the job has ended: "
                + String.valueOf(abort.getMessage()).replaceFirst("^\\[verba] ", "");
        return new MPIException(MPI.ERR_PROC_ABORTED, MPI.ERR_PROC_ABORTED, text, null);
    }

    void cancel() {
        job.cancel();
    }

    /** Ends this rank for an exception, and releases everything. */
    void leaveAfter(Throwable thrown) {
        StringWriter text = new StringWriter();
        try {
            thrown.printStackTrace(new PrintWriter(text));
        } finally {
            job.fail("rank " + job.rank() + " threw " + text.toString().stripTrailing());
            if (isAborted()) {
                awaitRelease();
            }
            depart();
        }
    }

    /** The same for what has left the program's lambda. {@return what to throw, which is the same if it can be} */
    RuntimeException failWith(Throwable thrown) {
        endProgram();
        leaveAfter(thrown);
        if (isOwnDoing(thrown)) {
            MPIException abort = aborted();
            abort.addSuppressed(thrown);
            return abort;
        }
        if (thrown instanceof Error error) {
            throw error;
        }
        if (thrown instanceof InterruptedException) {
            Thread.currentThread().interrupt();
        }
        return thrown instanceof RuntimeException same
                ? same
                : new MPIException(MPI.ERR_OTHER, MPI.ERR_OTHER, "Rank " + job.rank() + " threw " + thrown, thrown);
    }

    private synchronized boolean isOwnDoing(Throwable thrown) {
        return hasInterruptedRunner && !(thrown instanceof MPIException);
    }

    /** From now on the calling thread is the rank: interrupting it ends the job, and the job's end interrupts it. */
    synchronized void beginProgram() {
        runner = Thread.currentThread();
        job.watchInterrupts(runner);
    }

    /** The thread goes back to the host, without the interrupt that it may have been given. */
    synchronized void endProgram() {
        runner = null;
        if (hasInterruptedRunner) {
            var _ = Thread.interrupted();
        }
    }

    /** Stands in for Finalize after an abort. It throws only if no call has said so yet. */
    void finishAborted() {
        boolean known = told;
        MPIException news = aborted();
        depart();
        if (!known) {
            throw news;
        }
    }

    /** Frees what the program has not. The links are closed. */
    synchronized void depart() {
        if (!gone) {
            gone = true;
            PRESENT.decrementAndGet();
            rank.messenger
                    .leftovers()
                    .releaseAll()
                    .forEach(e -> rank.engine.diagnostics().notice("could not release all: " + e));
        }
    }
}
