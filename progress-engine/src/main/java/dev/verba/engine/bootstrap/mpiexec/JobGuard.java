package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.Exit;
import dev.verba.engine.bootstrap.HeapReserve;
import org.jspecify.annotations.Nullable;

/** Ends the job when a thread dies of an exception, and ends the rank when {@code mpiexec} dies. */
public final class JobGuard implements Thread.UncaughtExceptionHandler {
    private final int rank;
    private final Aborter job;
    private volatile @Nullable Runnable lastWords;

    /** Ends the job, as {@link Bootstrap#abort} does. */
    @FunctionalInterface
    public interface Aborter {
        void abort(int status, String message);
    }

    JobGuard(int rank, Aborter job) {
        this.rank = rank;
        this.job = job;
    }

    /** Guards this process from now on. A default handler that the program has set stays in place. */
    public static void install(Bootstrap bootstrap) {
        Thread.@Nullable UncaughtExceptionHandler current = Thread.getDefaultUncaughtExceptionHandler();
        if (current instanceof JobGuard) {
            return; // RankMain has been here.
        }
        if (current == null) {
            Thread.setDefaultUncaughtExceptionHandler(new JobGuard(bootstrap.rank(), bootstrap::abort));
        }
        Ticket ticket = Ticket.from(System.getenv());
        if (ticket != null) {
            Lifeline.start(ticket);
        }
    }

    /** Ends the job for an exception of the calling thread, whatever handlers the program has set. */
    public static void endJob(int rank, Aborter job, Throwable exception) {
        new JobGuard(rank, job).uncaughtException(Thread.currentThread(), exception);
    }

    /** Has it run before an exception ends the job. */
    public void beforeAbort(Runnable step) {
        lastWords = step;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable exception) {
        try {
            HeapReserve.release();
            Runnable step = lastWords;
            if (step != null) {
                step.run();
            }

            String name = thread.getName().isEmpty() ? "#" + thread.threadId() : thread.getName();
            job.abort(
                    1,
                    "[verba] rank " + rank + ": uncaught exception in thread \"" + name + "\": "
                            + HeapReserve.describe(exception, thread));
        } finally {
            // Reached only if reporting failed, as it can with the heap full. The launcher sees the exit.
            Exit.halt(1);
        }
    }
}
