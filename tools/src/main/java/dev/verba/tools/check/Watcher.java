package dev.verba.tools.check;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;
import mpi.tool.ToolContext;

/** The thread that reads notes, and moves messages on, whatever the program is doing. */
final class Watcher {
    private static final Duration MIN_SLEEP = Duration.ofMillis(1).dividedBy(2);
    private static final Duration MAX_SLEEP = Duration.ofMillis(10);
    private static final Duration BETWEEN_PATROLS = Duration.ofMillis(50);

    private final Accounts accounts;
    private final Thread thread;
    private volatile boolean stopped;

    Watcher(ToolContext context, Accounts accounts) {
        this.accounts = accounts;
        thread = context.startThread("verba-check", () -> {
            try {
                watch();
            } catch (RuntimeException e) {
                if (!stopped) {
                    StringWriter trace = new StringWriter();
                    e.printStackTrace(new PrintWriter(trace));
                    context.abort(
                            MPI.ERR_INTERN, "[verba] rank " + context.rank() + ": The tool check failed: " + trace);
                }
            }
        });
    }

    private void watch() {
        long sleepNanos = MIN_SLEEP.toNanos();
        long lastPatrol = System.nanoTime();
        while (!stopped) {
            boolean lively = accounts.mailbox.exchange();
            sleepNanos = lively ? MIN_SLEEP.toNanos() : Math.min(sleepNanos + sleepNanos / 4, MAX_SLEEP.toNanos());
            long now = System.nanoTime();
            if (now - lastPatrol > BETWEEN_PATROLS.toNanos()) {
                lastPatrol = now;
                accounts.patrol(now);
            }
            var _ = Thread.interrupted();
            LockSupport.parkNanos(sleepNanos);
        }
    }

    /** Does not wait. */
    void dismiss() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    /** Returns once the thread has ended. */
    void stop() {
        dismiss();
        accounts.mailbox.exchangeUntil(() -> !thread.isAlive());
    }
}
