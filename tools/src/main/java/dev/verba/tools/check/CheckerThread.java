package dev.verba.tools.check;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import mpi.MPI;
import mpi.tool.ToolContext;

/** The thread that reads notes, and moves messages on, whatever the program is doing. */
final class CheckerThread {
    private static final Duration MIN_SLEEP = Duration.ofMillis(1).dividedBy(2);
    private static final Duration MAX_SLEEP = Duration.ofMillis(10);
    private static final Duration BETWEEN_TICKS = Duration.ofMillis(50);

    private final RankChecker checker;
    private final Thread thread;
    private volatile boolean stopped;

    CheckerThread(ToolContext context, RankChecker checker) {
        this.checker = checker;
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
        long lastTick = System.nanoTime();
        while (!stopped) {
            boolean lively = checker.channel.exchange();
            sleepNanos = lively ? MIN_SLEEP.toNanos() : Math.min(sleepNanos + sleepNanos / 4, MAX_SLEEP.toNanos());
            long now = System.nanoTime();
            if (now - lastTick > BETWEEN_TICKS.toNanos()) {
                lastTick = now;
                checker.tick(now);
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
        checker.channel.exchangeUntil(() -> !thread.isAlive());
    }
}
