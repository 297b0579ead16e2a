package dev.verba.engine.threads;

import dev.verba.engine.Engine;
import dev.verba.engine.bootstrap.JobAbortedError;
import java.util.function.Supplier;

/** What one rank's thread does, and how it is got out of a job that has ended. */
public interface RankBody {
    /** Joins the job by asking for its engine, runs the program, and leaves. */
    void run(Supplier<Engine> engine) throws Throwable;

    /** {@return whether the calling thread has made an MPI call of this rank's} */
    boolean hasCalledMpi();

    /** Fails the futures that the rank has now. Any thread may call it. */
    void failFutures(JobAbortedError abort);

    /** Drops out, after {@link #run} has thrown. {@return false if another thread still waits, so it must be called again} */
    boolean abandon();
}
