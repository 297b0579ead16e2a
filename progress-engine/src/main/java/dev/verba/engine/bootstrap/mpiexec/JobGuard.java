package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.bootstrap.Bootstrap;
import dev.verba.engine.bootstrap.CrashReport;
import dev.verba.engine.bootstrap.CrashReport.Aborter;
import dev.verba.engine.bootstrap.Exit;
import java.util.function.BooleanSupplier;

/**
 * The default handler from Init to Finalize. It ends the job when a thread that has called MPI dies of an exception, since
 * other ranks may be waiting for that thread. Any other thread dies as in plain Java.
 */
public final class JobGuard implements Thread.UncaughtExceptionHandler, Aborter {
    private final CrashReport report;
    private final boolean mayHalt;
    private volatile Aborter job;
    private volatile BooleanSupplier hasCalledMpi;

    /** It stands for the calling thread alone. */
    JobGuard(int rank, Aborter job, boolean mayHalt) {
        this.report = new CrashReport(CrashReport.Origin.PROGRAM, rank, this);
        this.mayHalt = mayHalt;
        this.job = job;
        Thread maker = Thread.currentThread();
        this.hasCalledMpi = () -> maker.equals(Thread.currentThread());
    }

    /** Guards this process from now on. A default handler that the program has set stays in place. */
    public static JobGuard install(Bootstrap bootstrap) {
        JobGuard guard = new JobGuard(bootstrap.rank(), bootstrap::abort, !bootstrap.isGuest());
        if (Thread.getDefaultUncaughtExceptionHandler() == null) {
            Thread.setDefaultUncaughtExceptionHandler(guard);
        }
        Ticket ticket = Ticket.from(System.getenv());
        if (ticket != null) {
            Lifeline.start(ticket);
        }
        return guard;
    }

    /** Widens it to every thread for which the test says that it has called MPI. */
    public void standFor(BooleanSupplier isCaller, Aborter rank) {
        hasCalledMpi = isCaller;
        job = rank;
    }

    public void remove() {
        if (equals(Thread.getDefaultUncaughtExceptionHandler())) {
            Thread.setDefaultUncaughtExceptionHandler(null);
        }
    }

    /** Ends the job for an exception of the calling thread, whatever handlers the program has set. */
    public void endJob(Throwable exception) {
        try {
            report.uncaughtException(Thread.currentThread(), exception);
        } finally {
            if (mayHalt) {
                // Reached only if reporting failed, as it can with the heap full. The launcher sees the exit.
                Exit.halt(1);
            }
        }
    }

    @Override
    public void abort(int status, String message) {
        job.abort(status, message);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable exception) {
        if (hasCalledMpi.getAsBoolean()) {
            endJob(exception);
        }
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        exception.printStackTrace(System.err);
    }
}
