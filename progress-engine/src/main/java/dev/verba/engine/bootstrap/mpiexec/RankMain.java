package dev.verba.engine.bootstrap.mpiexec;

import dev.verba.engine.bootstrap.BootstrapException;
import dev.verba.engine.bootstrap.CrashReport;
import java.util.Arrays;

/**
 * The class that {@code mpiexec} starts each rank's JVM with. An exception that leaves the program's main method
 * ends the job, before Init and after Finalize too.
 */
public final class RankMain implements CrashReport.Aborter {
    private final Ticket ticket;

    private RankMain(Ticket ticket) {
        this.ticket = ticket;
    }

    /** Takes the name of the main class, then the program's arguments. */
    public static void main(String[] args) {
        Ticket ticket = Ticket.from(System.getenv());
        if (ticket == null) {
            throw new BootstrapException("Only mpiexec starts this class.");
        }
        new RankMain(ticket).run(args[0], Arrays.copyOfRange(args, 1, args.length));
    }

    private void run(String className, String[] arguments) {
        JobGuard guard = new JobGuard(ticket.rank(), this, true);
        UserSignals.ignoreUnlessHandled();
        Lifeline.start(ticket);
        MainMethod main;
        try {
            main = MainMethod.find(className);
        } catch (BootstrapException e) {
            abort(1, "[verba] rank " + ticket.rank() + ": " + e.getMessage());
            return;
        }
        try {
            main.invoke(MpjArguments.add(arguments, ticket.rank(), ticket.size()));
        } catch (Throwable e) {
            // The program's own handler has its say, but a job cannot go on without a rank's main thread.
            Thread thread = Thread.currentThread();
            Thread.UncaughtExceptionHandler own = thread.getUncaughtExceptionHandler();
            Thread.UncaughtExceptionHandler handler =
                    own instanceof ThreadGroup ? Thread.getDefaultUncaughtExceptionHandler() : own;
            try {
                if (handler instanceof JobGuard ofRank) {
                    ofRank.endJob(e);
                } else if (handler != null) {
                    handler.uncaughtException(thread, e);
                }
            } finally {
                guard.endJob(e);
            }
        }
    }

    @Override
    public void abort(int status, String message) {
        MpiexecLine.abort(ticket, status, message);
    }
}
