package dev.verba.engine.membership;

import dev.verba.engine.progress.Operation;
import java.util.Collection;

/** What the engine must know of the rank's program, to tell whether its waits can still end. */
public interface ProgramView {
    /** An operation for which the program may be waiting outside the engine. */
    interface WatchedFuture {
        Operation operation();

        int getNumberOfDependents();

        /** Counts a check. {@return whether it had seen so many before} */
        boolean hasSeenChecks(int checks);
    }

    Collection<? extends WatchedFuture> unfinishedFutures();

    boolean isFinalized();

    /** {@return whether it has said that several threads will make calls} */
    boolean announcesThreads();

    boolean hasTools();

    boolean isToolThread(Thread thread);

    /** {@return the class whose frame on a stack shows a wait that another thread could cancel} */
    String requestClassName();

    /** Ends the job, showing the text and then where the program was. */
    void abort(int status, String text, Throwable site);

    void warn(String text, Throwable site);
}
