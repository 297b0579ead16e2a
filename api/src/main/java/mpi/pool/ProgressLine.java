package mpi.pool;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** Counts a pool's tasks in one line of standard error, which it redraws as results come. Safe for any thread. */
final class ProgressLine {
    /** Erases the rest of the line and goes back to its start. The launcher knows a status line by this. */
    private static final String REDRAWN = "\033[K\r";

    private static final long QUIET_NANOS = Duration.ofMillis(500).toNanos();
    private static final long REDRAW_NANOS = Duration.ofMillis(200).toNanos();

    private boolean isShown = isTerminal();
    private boolean isDrawn;
    private long done;
    private long unfinished;

    /** Items that are known to come, and have not been submitted. */
    private long announced;

    private long startNanos;
    private long dueNanos;

    /** Under {@code mpiexec} a rank's own standard error is a pipe. */
    private static boolean isTerminal() {
        try {
            return System.getenv("VERBA_TERMINAL") != null
                    || Files.readSymbolicLink(Path.of("/proc/self/fd/2"))
                            .toString()
                            .matches("/dev/(pts/|tty).*");
        } catch (IOException _) {
            return false;
        }
    }

    synchronized void setShown(boolean shown) {
        isShown = shown;
    }

    synchronized void announce(long items) {
        announced += items;
    }

    synchronized void add() {
        if (done == 0 && unfinished == 0) {
            startNanos = System.nanoTime();
            dueNanos = startNanos + QUIET_NANOS;
        }
        unfinished++;
    }

    synchronized void drop(int tasks) {
        unfinished -= tasks;
        if (unfinished == 0 && announced == 0) {
            end();
        }
    }

    synchronized void advance(int tasks) {
        done += tasks;
        drop(tasks);
        long now = System.nanoTime();
        if (isShown && done > 0 && now - dueNanos >= 0) {
            long all = done + unfinished + announced;
            double seconds = (double) (now - startNanos) / 1e9;
            System.err.print("[verba] " + done + " of " + all + " tasks (" + 100 * done / all + "%), about "
                    + clock(seconds * (double) (all - done) / (double) done) + " left" + REDRAWN);
            System.err.flush();
            isDrawn = true;
            dueNanos = now + REDRAW_NANOS;
        }
    }

    synchronized void end() {
        if (isDrawn) {
            System.err.println("[verba] " + done + " tasks in " + clock((double) (System.nanoTime() - startNanos) / 1e9)
                    + "\033[K");
        }
        isDrawn = false;
        done = 0;
    }

    private static String clock(double seconds) {
        Duration time = Duration.ofSeconds((long) Math.ceil(seconds));
        return "%d:%02d:%02d".formatted(time.toHours(), time.toMinutesPart(), time.toSecondsPart());
    }
}
