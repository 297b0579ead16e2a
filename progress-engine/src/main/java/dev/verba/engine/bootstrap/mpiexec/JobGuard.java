package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.CrashReport.Aborter;
import dev.verba.engine.bootstrap.Exit;
import org.jspecify.annotations.Nullable;

/** Ends the job when a thread dies of an exception, and ends the rank when {@code mpiexec} dies. */
public final class JobGuard implements Thread.UncaughtExceptionHandler, Aborter {
    private final CrashReport report;
    private final Aborter job;
    private volatile @Nullable Runnable lastWords;

    JobGuard(int rank, Aborter job) {
        this.report = new CrashReport(CrashReport.Origin.PROGRAM, rank, this);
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
    public void abort(int status, String message) {
        Runnable step = lastWords;
        if (step != null) {
            step.run();
        }
        job.abort(status, message);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable exception) {
        try {
            report.uncaughtException(thread, exception);
        } finally {
            // Reached only if reporting failed, as it can with the heap full. The launcher sees the exit.
            Exit.halt(1);
        }
    }
}
