package dev.verba.engine.bootstrap;

import dev.verba.engine.os.Descriptors;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Ends the job for a throwable, with the rank, the thread and the stack. It is made in advance and has no lambda, since it may
 * have to run with no heap and hardly any stack.
 */
public final class CrashReport implements Thread.UncaughtExceptionHandler, Runnable {
    /** The methods through which a throwable comes here. */
    private static final Set<String> HANDLERS = Set.of("dispatchUncaughtException", "uncaughtException", "broken");

    /** Where it was thrown. */
    public enum Origin {
        PROGRAM(1, "uncaught exception in thread \"%s\""),
        /** One of the library's helper threads, for which some rank would wait for ever. */
        HELPER(1, "the library's thread \"%s\" has failed"),
        /** The engine, which may be half-changed. The status is MPI_ERR_OTHER. */
        ENGINE(16, "the library cannot go on after this, in thread \"%s\"");

        private final int status;
        private final String headline;

        Origin(int status, String headline) {
            this.status = status;
            this.headline = headline;
        }
    }

    /** Ends the job, as {@link Bootstrap#abort} does. */
    @FunctionalInterface
    public interface Aborter {
        void abort(int status, String message);
    }

    private final Origin origin;
    private final int rank;
    private final Aborter job;
    private volatile @Nullable Thread victim;
    private volatile @Nullable Throwable thrown;

    public CrashReport(Origin origin, int rank, Aborter job) {
        this.origin = origin;
        this.rank = rank;
        this.job = job;
    }

    public static CrashReport forHelpers(Bootstrap job) {
        return new CrashReport(Origin.HELPER, job.rank(), job::abort);
    }

    /** Returns only if the ranks are threads, each of which then finds out for itself. */
    @Override
    public synchronized void uncaughtException(Thread thread, Throwable failure) {
        if (failure instanceof JobAbortedError && origin != Origin.PROGRAM) {
            return;
        }
        victim = thread;
        thrown = failure;
        // Only the engine reports before the stack has unwound.
        if (failure instanceof StackOverflowError && origin == Origin.ENGINE) {
            Thread freshStack = new Thread(this, "verba-report");
            freshStack.start();
            while (freshStack.isAlive()) {
                Thread.onSpinWait();
            }
        } else {
            HeapReserve.spendOn(
                    this, failure instanceof OutOfMemoryError || failure.getCause() instanceof OutOfMemoryError);
        }
    }

    @Override
    public void run() {
        try {
            job.abort(origin.status, describe(Objects.requireNonNull(victim), Objects.requireNonNull(thrown)));
        } catch (JobAbortedError _) {
            // The ranks are threads, and have been told.
        }
    }

    private String describe(Thread thread, Throwable failure) {
        String prefix = "[verba] rank " + rank;
        StringWriter text = new StringWriter();
        if (origin == Origin.HELPER) {
            String exhausted = prefix + " " + Descriptors.complaint(Descriptors.limit()) + ".";
            if (failure instanceof Descriptors.ExhaustedException
                    || failure.getCause() instanceof Descriptors.ExhaustedException) {
                return exhausted;
            }
            text.append(Descriptors.areExhausted() ? exhausted + "\n" : "");
        }
        String name = thread.getName().isEmpty() ? "#" + thread.threadId() : thread.getName();
        text.append(prefix + ": " + origin.headline.replace("%s", name) + ": ");
        failure.printStackTrace(new PrintWriter(text));
        // The JVM has only a few errors with room for a stack when the heap is full.
        if (failure instanceof OutOfMemoryError && failure.getStackTrace().length == 0) {
            StackTraceElement[] frames = thread.getStackTrace();
            for (int i = reportersFrames(frames); i < frames.length; i++) {
                text.append("\tat " + frames[i] + "\n");
            }
        }
        return text.toString();
    }

    private static int reportersFrames(StackTraceElement[] frames) {
        int count = 0;
        for (int i = 0; i < frames.length; i++) {
            if (frames[i].getClassName().equals(CrashReport.class.getName())
                    || (i == count && HANDLERS.contains(frames[i].getMethodName()))) {
                count = i + 1;
            }
        }
        return count;
    }
}
