package dev.verba.engine.bootstrap;

import dev.verba.engine.os.Descriptors;
import java.io.PrintWriter;
import java.io.StringWriter;

/** Ends the job when one of the library's helper threads fails, since some rank would wait for that thread for ever. */
public final class HelperGuard implements Thread.UncaughtExceptionHandler {
    private final Bootstrap job;
    private final String prefix;

    /** Made in advance, for a heap that is too full to say more. */
    private final String briefly;

    public HelperGuard(Bootstrap job) {
        this.job = job;
        this.prefix = "[verba] rank " + job.rank();
        this.briefly =
                prefix + ": one of the library's threads has failed, and no memory is left to say how. Raise -Xmx.";
    }

    @Override
    public void uncaughtException(Thread thread, Throwable failure) {
        String message = briefly;
        try {
            message = describe(thread, failure);
        } catch (OutOfMemoryError _) {
            // The brief message stands.
        }
        try {
            if (!(failure instanceof JobAbortedError)) {
                job.abort(1, message);
            }
        } catch (JobAbortedError _) {
            // The ranks are threads, and have been told.
        }
    }

    private String describe(Thread thread, Throwable failure) {
        String exhausted = prefix + " " + Descriptors.complaint(Descriptors.limit()) + ".";
        if (failure instanceof Descriptors.ExhaustedException
                || failure.getCause() instanceof Descriptors.ExhaustedException) {
            return exhausted;
        }
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        return (Descriptors.areExhausted() ? exhausted + "\n" : "") + prefix + ": the library's thread \""
                + thread.getName() + "\" has failed: " + trace;
    }
}
