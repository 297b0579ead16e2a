package dev.verba.engine.bootstrap;

import dev.verba.engine.os.Descriptors;

/** Ends the job when one of the library's helper threads fails, since some rank would wait for that thread for ever. */
public final class HelperGuard implements Thread.UncaughtExceptionHandler {
    private final Bootstrap job;
    private final String prefix;

    public HelperGuard(Bootstrap job) {
        this.job = job;
        this.prefix = "[verba] rank " + job.rank();
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {

        try {
            if (!(failure instanceof JobAbortedError)) {
                HeapReserve.release();
                job.abort(1, describe(thread, failure));
            }
        } catch (JobAbortedError _) {
            // The ranks are threads, and have been told.
        } catch (OutOfMemoryError | LinkageError _) {
            HeapReserve.giveUp();
        }
    }

    private String describe(Thread thread, Throwable failure) {
        String exhausted = prefix + " " + Descriptors.complaint(Descriptors.limit()) + ".";
        if (failure instanceof Descriptors.ExhaustedException
                || failure.getCause() instanceof Descriptors.ExhaustedException) {
            return exhausted;
        }

        return (Descriptors.areExhausted() ? exhausted + "\n" : "") + prefix + ": the library's thread \""
                + thread.getName() + "\" has failed: " + HeapReserve.describe(failure, thread);
    }
}
